import { type ReactNode, useState } from 'react'
import type { MemoryRow, MemoryText } from '../../../index.d.ts'
import { call } from '../data/api.ts'
import { useStore } from '../data/store.ts'
import { showError } from '../data/useAction.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { useFilter } from '../data/filter.ts'
import { shownLayer, useLayer } from '../scope/layer.ts'
import { AddButton, ImportButton } from '../ui/buttons.tsx'
import { Button, Select } from '../ui/controls.tsx'
import { download } from '../ui/files.ts'
import { FilterField } from '../ui/FilterField.tsx'
import { Empty, Loaded, Notice, Toolbar } from '../ui/layout.tsx'
import { common } from '../ui/strings.ts'
import { Budget } from './Budget.tsx'
import { ImportDialog } from '../moving/ImportDialog.tsx'
import { Inbox } from './Inbox.tsx'
import { LearningOffer, LearningSettings } from './Learning.tsx'
import './memories.css'
import { MovedProjects } from './MovedProjects.tsx'
import { MemoryEditor } from './MemoryEditor.tsx'
import { MemoryGroup } from './MemoryGroup.tsx'
import { useSceneOptions } from './scenes.ts'
import { strings } from './strings.ts'

export function MemoriesTab(): ReactNode {
  const [t, c] = [useStrings(strings), useStrings(common)]
  const [query, setQuery] = useFilter('memories')
  const [pickedTag, setTag] = useState('')
  const memories = useQuery('memory.list', { layer: useLayer(), query, tag: pickedTag || undefined })
  const tags = [...new Set([...(memories.data?.tags ?? []), pickedTag])].filter(Boolean)
  const shown = useStore(shownLayer)
  const scene = shown?.scene ?? shown?.projectScene ?? 'global'
  const [ticked, setTicked] = useState<string[]>([])
  const [open, setOpen] = useState<'import' | { opened?: MemoryText }>()
  const close = (): void => setOpen(undefined)
  const isFiltered = query.trim() !== '' || pickedTag !== ''
  // What a search hides stays ticked, but what has been deleted or renamed does not.
  const existing = new Set(memories.data?.items.map(({ id }) => id))
  const ids = ticked.filter((id) => isFiltered || existing.has(id))
  return (
    <>
      <Inbox />
      <MovedProjects />
      <Toolbar>
        <FilterField label={t('search')} value={query} onChange={setQuery} />
        {tags.length > 0 && (
          <Select
            label={t('tag')}
            hideLabel
            value={pickedTag}
            options={['', ...tags].map((value) => ({ value, label: value || t('anyTag') }))}
            onChange={setTag}
          />
        )}
        <AddButton onClick={() => setOpen({})}>{t('create')}</AddButton>
      </Toolbar>
      <Loaded query={memories}>
        {({ items, budget, problems, isPartial }) => (
          <>
            <Budget budget={budget}>
              <ImportButton onClick={() => setOpen('import')} />
              <Button
                disabled={ids.length === 0}
                onClick={() => call('memory.export', { ids }).then(download, showError)}
              >
                {ids.length > 0 ? t('exportCount', { count: ids.length }) : c('export')}
              </Button>
            </Budget>
            {problems.length > 0 && <Notice tone="warn">{problems.map(({ message }) => message).join('\n')}</Notice>}
            {isPartial && <p className="tr-muted">{c('partial')}</p>}
            {items.length === 0 && <Empty>{t(isFiltered ? 'noMatch' : 'empty')}</Empty>}
            {byScene(items).map((rows) => (
              <MemoryGroup
                key={rows[0]!.scene}
                rows={rows}
                isOpen={isFiltered || rows[0]!.inScene || items.length <= 20}
                canReorder={!isFiltered}
                ticked={ids}
                onTick={setTicked}
                onEdit={(id) => call('memory.get', { id }).then((opened) => setOpen({ opened }), showError)}
              />
            ))}
          </>
        )}
      </Loaded>
      <LearningOffer />
      <LearningSettings />
      {open === 'import' && <MemoryImport scene={scene} onClose={close} />}
      {typeof open === 'object' && <MemoryEditor opened={open.opened} scene={scene} onClose={close} />}
    </>
  )
}

/** The scenes that are in effect come first. */
function byScene(items: MemoryRow[]): MemoryRow[][] {
  const groups = Map.groupBy(items, ({ scene }) => scene)
  return [...groups.values()].toSorted((a, b) => Number(b[0]!.inScene) - Number(a[0]!.inScene))
}

function MemoryImport({ scene: initial, onClose }: { scene: string; onClose(): void }): ReactNode {
  const t = useStrings(strings)
  const [scene, setScene] = useState(initial)
  return (
    <ImportDialog kind="memory" into={{ scene }} onClose={onClose}>
      <Select label={t('importInto')} value={scene} options={useSceneOptions(scene)} onChange={setScene} />
    </ImportDialog>
  )
}
