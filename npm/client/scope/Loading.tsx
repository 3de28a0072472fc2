import type { ReactNode } from 'react'
import type { Kind, State } from '../../../index.d.ts'
import { useStrings } from '../host/language.ts'
import { useLayer } from './layer.ts'
import './scope.css'
import { strings } from './strings.ts'
import { useCosts } from './useCosts.ts'

interface LoadingProps {
  kind: Kind
  id: string
  label: string
  state: State
  disabled?: boolean
  onChange(state: State): unknown
}

/** How an item that is on reaches the model. */
export function Loading({ kind, id, label, state, disabled, onChange }: LoadingProps): ReactNode {
  const [t, costs, isMemory] = [useStrings(strings), useCosts(kind, useLayer()), kind === 'memory']
  const isDeferred = state === 'on' && !!costs && Object.hasOwn(costs, id) && costs[id]!.isDeferred
  return (
    <select
      className="tr-loading-choice"
      aria-label={t('loadingOf', { name: label })}
      title={t(isMemory ? 'listedOnlyHint' : 'loadingHint')}
      data-waits={isDeferred || state === 'on-demand' || undefined}
      value={isMemory && state === 'always' ? 'on' : state}
      disabled={disabled}
      onChange={({ target }) => onChange(target.value as State)}
    >
      <option value="on">{t(isMemory ? 'inFull' : isDeferred ? 'autoDeferred' : 'auto')}</option>
      {!isMemory && <option value="always">{t('always')}</option>}
      <option value="on-demand">{t(isMemory ? 'listedOnly' : 'onDemand')}</option>
    </select>
  )
}
