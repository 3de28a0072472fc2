import type { ReactNode } from 'react'
import type { Decision, Kind, State } from '../../../index.d.ts'
import { Cost } from './Cost.tsx'
import { CAN_BE_ON_DEMAND } from '../data/kinds.ts'
import { useStore } from '../data/store.ts'
import { act } from '../data/useAction.ts'
import { useStrings } from '../host/language.ts'
import { Button, Switch } from '../ui/controls.tsx'
import { Badge } from '../ui/layout.tsx'
import { type MenuItem, MoreMenu } from '../ui/Menu.tsx'
import { layerKey, shownLayer, useLayer } from './layer.ts'
import { Loading } from './Loading.tsx'
import './scope.css'
import { strings } from './strings.ts'

interface ItemSwitchProps {
  kind: Kind
  id: string
  /** Any row of a list: each carries its decision. */
  decision: Decision
  /** Names it to a screen reader, in place of the id. */
  label?: string
  disabled?: boolean
  /** The row's own actions, which join the same menu. */
  more?: (MenuItem | false | null | undefined)[]
}

/** The switch of every row in every tab. It writes to the layer that the panel is editing. */
export function ItemSwitch({ kind, id, decision, label = id, disabled, more = [] }: ItemSwitchProps): ReactNode {
  const t = useStrings(strings)
  const layer = useLayer()
  const shown = useStore(shownLayer)
  const { state, reason, decidedIn, viaParent } = decision
  const isHere = !!shown && !!decidedIn && layerKey(decidedIn) === layerKey(shown.layer)
  const isOwn = isHere && !viaParent && (reason === 'edit' || reason === 'switch')
  // The global layer has nothing to inherit from but the defaults, so its own switches need no mark.
  const isPlain = isHere && decidedIn === 'global' && reason === 'switch' && (!viaParent || state !== 'off')
  const isBlocked = reason === 'block' && !viaParent
  const isFixed = disabled || reason === 'block' || reason === 'lock' || shown?.locked
  const set = (to: State | 'inherit'): unknown => act('switch.set', { layer, kind, ids: [id], state: to })
  return (
    <>
      <Cost kind={kind} id={id} />
      {state !== 'off' && CAN_BE_ON_DEMAND.includes(kind) && (
        <Loading kind={kind} id={id} label={label} state={state} disabled={isFixed} onChange={set} />
      )}
      {!isPlain && <Provenance kind={kind} decision={decision} isHere={isHere} />}
      {isOwn && !isPlain && (
        <Button
          variant="ghost"
          icon="undo"
          aria-label={t('inheritItem', { name: label })}
          title={t('inherit')}
          disabled={isFixed}
          onClick={() => set('inherit')}
        />
      )}
      <Switch label={label} checked={state !== 'off'} disabled={isFixed} onChange={(on) => set(on ? 'on' : 'off')} />
      <MoreMenu
        name={label}
        items={[
          ...more,
          isOwn && isPlain && { label: t('toDefault'), disabled: isFixed, onSelect: () => set('inherit') },
          {
            label: t(isBlocked ? 'unblock' : 'block'),
            detail: isBlocked ? undefined : t('blockHint'),
            onSelect: () => act('switch.block', { kind, ids: [id], blocked: !isBlocked }),
          },
        ]}
      />
    </>
  )
}

function Provenance({ kind, decision, isHere }: { kind: Kind; decision: Decision; isHere: boolean }): ReactNode {
  const t = useStrings(strings)
  const { reason, decidedIn, byScene, viaParent } = decision
  if (reason === 'default') return null
  const state = t(decision.state === 'off' ? 'off' : 'on')
  const outer = decidedIn === 'global' ? 'fromGlobal' : 'fromWorkspace'
  const own = {
    block: 'blocked',
    lock: 'keptOff',
    pin: 'byPin',
    scene: 'byScene',
    edit: isHere ? 'edited' : outer,
    switch: isHere ? 'setHere' : outer,
  } as const
  const parent = t(kind === 'mcp-tool' ? 'server' : kind === 'skill' ? 'source' : 'bundle')
  const key = viaParent && (reason === 'switch' || reason === 'edit') ? 'withParent' : own[reason]
  const words = t(key, { state, parent, name: byScene ?? '' })
  const tone = reason === 'block' || reason === 'lock' ? 'warn' : reason === 'edit' && isHere ? 'accent' : 'neutral'
  return (
    <span className="tr-provenance">
      <Badge tone={tone} title={words}>
        {words}
      </Badge>
    </span>
  )
}
