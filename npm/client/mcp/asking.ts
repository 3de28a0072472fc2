import type { ApprovalRule } from '../../../index.d.ts'
import { useStore } from '../data/store.ts'
import { act } from '../data/useAction.ts'
import { useStrings } from '../host/language.ts'
import { shownLayer, useLayer } from '../scope/layer.ts'
import type { MenuItem } from '../ui/Menu.tsx'
import { strings } from './strings.ts'

/** The choices of whether a tool, or a whole server, asks before it runs. Picking the ticked one unticks it. */
export function useAskingItems(id: string, current: ApprovalRule): MenuItem[] {
  const [t, layer, shown] = [useStrings(strings), useLayer(), useStore(shownLayer)]
  return (['ask', 'allow'] as const).map((rule) => ({
    label: t(rule),
    checked: current === rule,
    disabled: shown?.locked,
    onSelect: () => act('approval.set', { layer, ids: [id], rule: current === rule ? 'inherit' : rule }),
  }))
}
