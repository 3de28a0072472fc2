import { type ReactNode, useState } from 'react'
import type { SceneRow } from '../../../index.d.ts'
import { useStore } from '../data/store.ts'
import { act, change, showError } from '../data/useAction.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { ExportSceneDialog } from '../moving/ExportDialogs.tsx'
import { ImportDialog } from '../moving/ImportDialog.tsx'
import { useFilter } from '../data/filter.ts'
import { layerKey, shownLayer, useLayer } from '../scope/layer.ts'
import { useLayerName } from '../scope/names.ts'
import { kinds } from '../scope/strings.ts'
import { Button } from '../ui/controls.tsx'
import { FilterField, passesFilter } from '../ui/FilterField.tsx'
import { Badge, Empty, List, Loaded, Row, Toolbar } from '../ui/layout.tsx'
import { byName } from '../ui/format.ts'
import { MoreMenu } from '../ui/Menu.tsx'
import { common } from '../ui/strings.ts'
import { InUseDialog, NameDialog, type NameQuestion } from './dialogs.tsx'
import { EnterDialog, type Entering, enterScene } from './EnterDialog.tsx'
import { SceneEditor, SECTIONS } from './SceneEditor.tsx'
import { strings } from './strings.ts'

const FILTER_FROM = 8

type Open =
  | { edit: SceneRow | undefined }
  | { ask: NameQuestion }
  | { inUse: SceneRow }
  | { share: string }
  | { enter: Entering }
  | { importing: true }

export function ScenesTab(): ReactNode {
  const [t, c] = [useStrings(strings), useStrings(common)]
  const layer = useLayer()
  const scenes = useQuery('scene.list', {})
  const missing = new Map(Object.entries(useQuery('scene.missing', { layer }).data ?? {}))
  const [query, setQuery] = useFilter('scenes')
  const [open, setOpen] = useState<Open>()
  const close = (): void => setOpen(undefined)
  const capture = {
    title: t('captureTitle'),
    initial: '',
    save: (name: string) => change('scene.capture', { name, layer }),
  }
  return (
    <>
      <Toolbar>
        {query || (scenes.data?.total ?? 0) >= FILTER_FROM ? (
          <FilterField label={t('filter')} value={query} onChange={setQuery} />
        ) : (
          <p className="tr-muted tr-grow">{t('intro')}</p>
        )}
        <Button icon="upload" onClick={() => setOpen({ importing: true })}>
          {c('import')}
        </Button>
        <Button title={t('captureTitle')} onClick={() => setOpen({ ask: capture })}>
          {t('capture')}
        </Button>
        <Button variant="primary" icon="plus" onClick={() => setOpen({ edit: undefined })}>
          {t('create')}
        </Button>
      </Toolbar>
      <Loaded query={scenes}>
        {({ items }) => {
          const found = byName(items).filter(({ name, description }) => passesFilter(query, name, description))
          if (found.length === 0) return <Empty>{t(items.length > 0 ? 'noMatch' : 'empty')}</Empty>
          return (
            <List label={t('list')}>
              {found.map((scene) => (
                <SceneItem key={scene.name} scene={scene} missing={missing.get(scene.name) ?? []} onOpen={setOpen} />
              ))}
            </List>
          )
        }}
      </Loaded>
      {open && 'edit' in open && <SceneEditor scene={open.edit} onClose={close} />}
      {open && 'ask' in open && <NameDialog {...open.ask} onClose={close} />}
      {open && 'inUse' in open && <InUseDialog scene={open.inUse} onClose={close} />}
      {open && 'share' in open && <ExportSceneDialog scene={open.share} onClose={close} />}
      {open && 'enter' in open && <EnterDialog {...open.enter} onClose={close} />}
      {open && 'importing' in open && <ImportDialog onClose={close} />}
    </>
  )
}

interface SceneItemProps {
  scene: SceneRow
  missing: string[]
  onOpen(open: Open): void
}

function SceneItem({ scene, missing, onOpen }: SceneItemProps): ReactNode {
  const [t, c, kindName] = [useStrings(strings), useStrings(common), useStrings(kinds)]
  const [layer, nameOf, shown] = [useLayer(), useLayerName(), useStore(shownLayer)]
  const { name, usedBy } = scene
  const isCurrent = !!shown?.scenes.includes(name)
  const isInherited = !!shown?.sceneIn && layerKey(shown.sceneIn) !== layerKey(shown.layer)
  const singles = Object.values(scene.overrides).flatMap(Object.keys).length
  const fact = (what: string, value: string | number): string => t('fact', { what, value })
  const summary = [
    ...SECTIONS.map(({ field, kind }) => scene[field] && fact(kindName(kind), scene[field].length)),
    singles > 0 && fact(t('overrides'), singles),
    scene.memories > 0 && fact(kindName('memory'), scene.memories),
    scene.preset && fact(t('preset'), scene.preset),
  ]
  const enter = (): unknown => enterScene(name, layer, (entering) => onOpen({ enter: entering })).catch(showError)
  const ask = (op: 'scene.rename' | 'scene.duplicate', title: string, initial: string): void =>
    onOpen({ ask: { title, initial, save: (to) => change(op, { name, to }) } })
  return (
    <Row
      title={name}
      badges={
        <>
          {isCurrent && <Badge tone="accent">{t(isInherited ? 'inherited' : 'current')}</Badge>}
          {usedBy.length > (isCurrent ? 1 : 0) && (
            <Badge title={usedBy.map(nameOf).join('\n')}>{t('usedBy', { count: usedBy.length })}</Badge>
          )}
          {missing.length > 0 && (
            <Badge tone="warn" title={missing.join(', ')}>
              {t('missingCount', { count: missing.length })}
            </Badge>
          )}
        </>
      }
      detail={
        <>
          <p className="tr-excerpt">{scene.description}</p>
          <p>{summary.filter(Boolean).join(' · ') || t('changesNothing')}</p>
        </>
      }
      actions={
        <>
          <Button disabled={shown?.locked} onClick={() => (isCurrent ? act('scene.leave', { layer, name }) : enter())}>
            {t(isCurrent ? 'leave' : 'enter')}
          </Button>
          <MoreMenu
            name={name}
            items={[
              !isCurrent &&
                !!shown?.scene && {
                  label: t('addToScenes'),
                  onSelect: () => act('scene.enter', { name, layer, add: true }),
                },
              { label: c('edit'), onSelect: () => onOpen({ edit: scene }) },
              { label: c('rename'), onSelect: () => ask('scene.rename', t('renameTitle', { name }), name) },
              {
                label: t('duplicate'),
                onSelect: () => ask('scene.duplicate', t('duplicateTitle', { name }), t('copyName', { name })),
              },
              { label: t('exportPack'), onSelect: () => onOpen({ share: name }) },
              {
                label: c('delete'),
                onSelect: () => (usedBy.length > 0 ? onOpen({ inUse: scene }) : act('scene.remove', { name })),
              },
            ]}
          />
        </>
      }
    />
  )
}
