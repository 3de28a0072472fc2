import type { ReactNode } from 'react'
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
import { AddButton, ImportButton } from '../ui/buttons.tsx'
import { Button } from '../ui/controls.tsx'
import { FilterField, passesFilter } from '../ui/FilterField.tsx'
import { Badge, List, Loaded, Row, Toolbar } from '../ui/layout.tsx'
import { byName } from '../ui/format.ts'
import { MoreMenu } from '../ui/Menu.tsx'
import { NameDialog } from '../ui/questions.tsx'
import { common } from '../ui/strings.ts'
import { type OpenDialog, useDialog } from '../ui/useDialog.tsx'
import { EnterDialog, enterScene } from './EnterDialog.tsx'
import { InUseDialog } from './InUseDialog.tsx'
import { SceneEditor, SECTIONS } from './SceneEditor.tsx'
import { strings } from './strings.ts'

const FILTER_FROM = 8

export function ScenesTab(): ReactNode {
  const t = useStrings(strings)
  const layer = useLayer()
  const scenes = useQuery('scene.list', {})
  const missing = new Map(Object.entries(useQuery('scene.missing', { layer }).data ?? {}))
  const [query, setQuery] = useFilter('scenes')
  const found = byName(scenes.data?.items ?? []).filter(({ name, description }) =>
    passesFilter(query, name, description),
  )
  const [dialog, open] = useDialog()
  const capture = (): void =>
    open(NameDialog, { title: t('captureTitle'), save: (name) => change('scene.capture', { name, layer }) })
  return (
    <>
      <Toolbar>
        {query || (scenes.data?.total ?? 0) >= FILTER_FROM ? (
          <FilterField label={t('filter')} value={query} onChange={setQuery} />
        ) : (
          <p className="tr-muted tr-grow">{t('intro')}</p>
        )}
        <ImportButton onClick={() => open(ImportDialog, {})} />
        <Button title={t('captureTitle')} onClick={capture}>
          {t('capture')}
        </Button>
        <AddButton onClick={() => open(SceneEditor, {})}>{t('create')}</AddButton>
      </Toolbar>
      <Loaded query={scenes}>
        {({ total }) => (
          <List label={t('list')} empty={t(total > 0 ? 'noMatch' : 'empty')}>
            {found.map((scene) => (
              <SceneItem key={scene.name} scene={scene} missing={missing.get(scene.name) ?? []} open={open} />
            ))}
          </List>
        )}
      </Loaded>
      {dialog}
    </>
  )
}

interface SceneItemProps {
  scene: SceneRow
  missing: string[]
  open: OpenDialog
}

function SceneItem({ scene, missing, open }: SceneItemProps): ReactNode {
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
  const enter = (): unknown => enterScene(name, layer, (entering) => open(EnterDialog, entering)).catch(showError)
  const ask = (op: 'scene.rename' | 'scene.duplicate', title: string, initial: string): void =>
    open(NameDialog, { title, initial, save: (to) => change(op, { name, to }) })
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
              { label: c('edit'), onSelect: () => open(SceneEditor, { scene }) },
              { label: c('rename'), onSelect: () => ask('scene.rename', t('renameTitle', { name }), name) },
              {
                label: t('duplicate'),
                onSelect: () => ask('scene.duplicate', t('duplicateTitle', { name }), t('copyName', { name })),
              },
              { label: t('exportPack'), onSelect: () => open(ExportSceneDialog, { scene: name }) },
              {
                label: c('delete'),
                onSelect: () => (usedBy.length > 0 ? open(InUseDialog, { scene }) : act('scene.remove', { name })),
              },
            ]}
          />
        </>
      }
    />
  )
}
