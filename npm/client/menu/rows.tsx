// Our items as the host's menu rows.
import type { ItemKind, MenuDomain, State } from '../../../index.d.ts'
import { Icon, type IconName } from '../ui/Icon.tsx'
import type { ListedItem, Listing } from './Listing.ts'
import { strings } from './strings.ts'
import type { Candidate } from './types.ts'

/** What is typed after `/` to reach each domain, as in `/mcp:`. */
export const PATHS = {
  scenes: 'scene',
  skills: 'skill',
  mcp: 'mcp',
  subagents: 'persona',
  prompts: 'preset',
  memories: 'memory',
} as const satisfies Record<string, ItemKind>

export type Path = keyof typeof PATHS

const GLYPHS = {
  on: '●',
  off: '○',
  'on-demand': '◐',
  always: '●',
  right: '›',
  left: '‹',
  check: '✓',
  info: 'ⓘ',
  edit: '✎',
} as const
const DRAWINGS: Record<State, IconName> = { on: 'on', off: 'off', 'on-demand': 'half', always: 'on' }
const COMPONENTS = Object.fromEntries(
  Object.keys(GLYPHS).map((mark) => {
    const name = DRAWINGS[mark as State] ?? mark
    return [mark, ({ size }: { size: number }) => <Icon name={name} size={size} />]
  }),
)

/** 0.2 draws no glyph, and 0.1 no component. */
export function iconOf(mark: keyof typeof GLYPHS, isNewer: boolean): Candidate['icon'] {
  return isNewer ? COMPONENTS[mark] : GLYPHS[mark]
}

/** A row's `value` is the text to put in the composer, or the index of the item to toggle. */
export function domainRows(domains: MenuDomain[], query: string, isNewer: boolean): Candidate[] {
  const t = strings.now
  return (Object.keys(PATHS) as Path[]).flatMap((path) => {
    const domain = domains.find(({ kind }) => kind === PATHS[path])
    const isMatch = [path, t(path), 'tools', t('tools')].some((word) =>
      word.toLowerCase().startsWith(query.toLowerCase()),
    )
    if (!domain || !isMatch) return []
    return {
      name: t(path),
      description: domain.summary,
      section: t('tools'),
      icon: iconOf('right', isNewer),
      value: `/${path}:`,
    }
  })
}

export function itemRows(path: Path, filter: string, listing: Listing, isNewer: boolean): Candidate[] {
  const t = strings.now
  const trail = isNewer ? [] : [t('tools'), t(path)]
  const heading = (...more: string[]): string | undefined =>
    [...trail, ...more].filter(Boolean).join(' › ') || undefined
  const rows: Candidate[] = listing.items.map((item, index) => ({
    name: item.kind === 'skill-source' ? t('wholeSource') : item.title,
    description: [stateOf(item), item.isDown && t('down'), item.failure ?? item.note].filter(Boolean).join(' · '),
    section: heading(groupOf(item)),
    icon: iconOf(item.state, isNewer),
    value: String(index),
  }))
  if (rows.length === 0) {
    const [name, note] = filter ? [t('noMatch'), t('noMatchNote')] : [t('nothing'), t('nothingNote')]
    const value = filter ? `/${path}:` : '/tools'
    rows.push({ name, description: listing.problem ?? note, section: heading(), icon: iconOf('info', isNewer), value })
  }
  const count = listing.total - listing.items.filter(({ kind }) => kind !== 'skill-source').length
  const section = count > 0 ? t('more', { count }) : rows.at(-1)?.section
  // Last, so that neither takes the Enter that is meant for the first match.
  if (!isNewer)
    rows.push({ name: t('back'), description: t('tools'), section, icon: iconOf('left', isNewer), value: '/tools' })
  return [...rows, { name: t('done'), description: t('doneNote'), section, icon: iconOf('check', isNewer), value: '' }]
}

function stateOf({ kind, state }: ListedItem): string {
  if (kind !== 'scene' && kind !== 'preset') return strings.now(state)
  return state === 'on' ? strings.now('chosen') : ''
}

function groupOf({ kind, group }: ListedItem): string {
  if (kind !== 'memory') return group
  return group === 'global' ? strings.now('global') : group === '_shared' ? strings.now('shared') : group
}
