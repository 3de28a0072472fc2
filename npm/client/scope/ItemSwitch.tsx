import type { ReactNode } from 'react'
import type { Decision, Kind } from '../../../index.d.ts'
import { act } from '../data/useAction.ts'
import { Switch } from '../ui/controls.tsx'
import { useLayer } from './layer.ts'

interface ItemSwitchProps {
  kind: Kind
  id: string
  /** Any row of a list: each carries its decision. */
  decision: Decision
}

/** The switch of every row in every tab. It writes to the layer that the panel is editing. */
export function ItemSwitch({ kind, id, decision }: ItemSwitchProps): ReactNode {
  const layer = useLayer()
  return (
    <Switch
      label={id}
      checked={decision.state !== 'off'}
      disabled={decision.reason === 'block'}
      onChange={(on) => act('switch.set', { layer, kind, ids: [id], state: on ? 'on' : 'off' })}
    />
  )
}
