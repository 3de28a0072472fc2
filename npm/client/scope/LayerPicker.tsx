import { type ReactNode, useEffect } from 'react'
import type { LayerRef } from '../../../index.d.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { useCurrentConversation } from '../host/slots.tsx'
import { Select } from '../ui/controls.tsx'
import { Toolbar } from '../ui/layout.tsx'
import { pickedLayer, useLayer } from './layer.ts'
import { strings } from './strings.ts'

type Choice = 'session' | 'workspace' | 'global'

export function LayerPicker(): ReactNode {
  const t = useStrings(strings)
  const { id, workspace } = useCurrentConversation() ?? {}
  const shown = useQuery('layer.get', { layer: useLayer() }).data?.layer ?? 'global'
  useEffect(() => () => pickedLayer.set(undefined), [])
  const layers: Record<Choice, LayerRef | undefined> = {
    session: id ? { session: id, workspace } : undefined,
    workspace: workspace ? { workspace } : undefined,
    global: 'global',
  }
  const choices = (Object.keys(layers) as Choice[]).filter((choice) => layers[choice])
  return (
    <Toolbar>
      <span className="tr-muted">{t('editing')}</span>
      <Select
        label={t('editing')}
        hideLabel
        value={shown === 'global' ? shown : (Object.keys(shown)[0] as Choice)}
        options={choices.map((value) => ({ value, label: t(value) }))}
        onChange={(choice) => pickedLayer.set(layers[choice])}
      />
    </Toolbar>
  )
}
