// The settings that the search box finds. Their names exist only here, in the page.
import type { Finding } from '../../../index.d.ts'
import { strings as access } from '../access/strings.ts'
import { PARTS, strings as chat } from '../host-tab/ChatSection.tsx'
import { DOMAINS, strings as told } from '../host-tab/InjectionSection.tsx'
import type { Strings } from '../host/language.ts'
import { CONFIRMATIONS } from '../model-tools/ModelToolsSection.tsx'
import { strings as modelTools } from '../model-tools/strings.ts'

/** The rows `keys` of the section whose name is the string `title`. */
function rowsOf<Key extends string>({ now }: Strings<Key | 'title'>, keys: readonly Key[]): Finding[] {
  const within = now('title')
  const rows = keys.map((key): Finding => ({ tab: 'host', title: now(key), note: within, within }))
  return [{ tab: 'host', title: within, note: '', within: null }, ...rows]
}

export function settingsMatching(query: string): Finding[] {
  const words = query.toLowerCase().split(/\s+/).filter(Boolean)
  const settings = [
    ...rowsOf(access, []),
    ...rowsOf(chat, PARTS),
    ...rowsOf(told, [...DOMAINS, 'forced']),
    ...rowsOf(modelTools, CONFIRMATIONS),
  ]
  return words.length === 0
    ? []
    : settings.filter(({ title }) => words.every((word) => title.toLowerCase().includes(word)))
}
