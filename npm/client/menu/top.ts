import type { LayerRef, MenuTop } from '../../../index.d.ts'
import { call } from '../data/api.ts'
import { revision } from '../data/revision.ts'
import { currentLanguage } from '../host/language.ts'

/** Long enough to span a burst of typing, and short enough for a file edited by hand to show. */
const FRESH_MS = 3000

let last: { key: string; at: number; top: Promise<MenuTop> } | undefined

/** The top of the menu, which both sections ask for at each key. It is empty where Toolroom cannot answer. */
export function menuTop(layer: LayerRef): Promise<MenuTop> {
  const key = JSON.stringify([layer, revision.get(), currentLanguage()])
  if (last?.key !== key || Date.now() - last.at > FRESH_MS) {
    const top = call('menu.get', { layer }, { from: 'menu' }).catch(() => ({
      domains: [],
      quickPrompts: [],
      serverPrompts: [],
    }))
    last = { key, at: Date.now(), top }
  }
  return last.top
}
