import { type ReactNode, useState } from 'react'
import type { SceneRow } from '../../../index.d.ts'
import { act } from '../data/useAction.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { useLayer } from '../scope/layer.ts'
import { Button } from '../ui/controls.tsx'
import { Badge, Empty, List, Loaded, Row, Toolbar } from '../ui/layout.tsx'
import { MoreMenu } from '../ui/Menu.tsx'
import { common } from '../ui/strings.ts'
import { SceneEditor, SECTIONS } from './SceneEditor.tsx'
import { strings } from './strings.ts'

export function ScenesTab(): ReactNode {
  const t = useStrings(strings)
  const scenes = useQuery('scene.list', {})
  const current = useQuery('layer.get', { layer: useLayer() }).data?.scene
  const [editing, setEditing] = useState<{ scene?: SceneRow }>()
  return (
    <>
      <Toolbar>
        <p className="tr-muted tr-grow">{t('intro')}</p>
        <Button variant="primary" icon="plus" onClick={() => setEditing({})}>
          {t('create')}
        </Button>
      </Toolbar>
      <Loaded query={scenes}>
        {({ items }) =>
          items.length === 0 ? (
            <Empty>{t('empty')}</Empty>
          ) : (
            <List label={t('list')}>
              {items.map((scene) => (
                <SceneItem
                  key={scene.name}
                  scene={scene}
                  isCurrent={scene.name === current}
                  onEdit={() => setEditing({ scene })}
                />
              ))}
            </List>
          )
        }
      </Loaded>
      {editing && <SceneEditor scene={editing.scene} onClose={() => setEditing(undefined)} />}
    </>
  )
}

function SceneItem({ scene, isCurrent, onEdit }: { scene: SceneRow; isCurrent: boolean; onEdit(): void }): ReactNode {
  const [t, c] = [useStrings(strings), useStrings(common)]
  const layer = useLayer()
  const { name } = scene
  const counts = SECTIONS.map(({ field }) => scene[field] && `${t(field)} ${scene[field].length}`)
  const summary = [...counts, scene.preset && `${t('preset')} ${scene.preset}`].filter(Boolean).join(' · ')
  return (
    <Row
      title={name}
      badges={isCurrent && <Badge tone="accent">{t('current')}</Badge>}
      detail={
        <>
          <p>{scene.description}</p>
          <p>{summary || t('changesNothing')}</p>
        </>
      }
      actions={
        <>
          <Button onClick={() => (isCurrent ? act('scene.leave', { layer }) : act('scene.enter', { name, layer }))}>
            {t(isCurrent ? 'leave' : 'enter')}
          </Button>
          <MoreMenu
            name={name}
            items={[
              { label: c('edit'), onSelect: onEdit },
              { label: c('delete'), onSelect: () => act('scene.remove', { name }) },
            ]}
          />
        </>
      }
    />
  )
}
