import type { ReactNode } from 'react'
import type { SceneRow } from '../../../index.d.ts'
import { change } from '../data/useAction.ts'
import { useStrings } from '../host/language.ts'
import { layerKey } from '../scope/layer.ts'
import { useLayerName } from '../scope/names.ts'
import { Dialog } from '../ui/Dialog.tsx'
import { List, Row } from '../ui/layout.tsx'
import { strings } from './strings.ts'

export function InUseDialog({ scene: { name, usedBy }, onClose }: { scene: SceneRow; onClose(): void }): ReactNode {
  const t = useStrings(strings)
  const nameOf = useLayerName()
  const run = (): Promise<unknown> => change('scene.remove', { name, vacate: true })
  return (
    <Dialog title={t('inUseTitle', { name })} submit={{ label: t('vacate'), run, isDanger: true }} onClose={onClose}>
      <p>{t('inUse')}</p>
      <List label={t('inUseTitle', { name })}>
        {usedBy.map((layer) => (
          <Row key={layerKey(layer)} title={nameOf(layer)} />
        ))}
      </List>
    </Dialog>
  )
}
