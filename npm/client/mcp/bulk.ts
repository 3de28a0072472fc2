import { act } from '../data/useAction.ts'
import { useStrings } from '../host/language.ts'
import { useLayer } from '../scope/layer.ts'
import type { MenuItem } from '../ui/Menu.tsx'
import { strings } from './strings.ts'

const CHOICES = [
  ['allOn', 'on'],
  ['allOff', 'off'],
  ['allOnDemand', 'on-demand'],
  ['allInherit', 'inherit'],
] as const

/** Actions that switch all of `ids` at once, in the layer that the panel is editing. */
export function useBulkSwitches(kind: 'mcp' | 'mcp-tool', ids: string[]): MenuItem[] {
  const [t, layer] = [useStrings(strings), useLayer()]
  return CHOICES.map(([label, state]) => ({
    label: t(label),
    disabled: ids.length === 0,
    onSelect: () => act('switch.set', { layer, kind, ids, state }),
  }))
}
