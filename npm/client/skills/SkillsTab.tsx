import { type ReactNode, useMemo, useState } from 'react'
import type { SkillList, State } from '../../../index.d.ts'
import { discovering } from '../data/overlay.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { useFilter } from '../data/filter.ts'
import { useLayer } from '../scope/layer.ts'
import { AddButton, ImportButton } from '../ui/buttons.tsx'
import { Button, Select } from '../ui/controls.tsx'
import { FilterField } from '../ui/FilterField.tsx'
import { Toolbar } from '../ui/layout.tsx'
import { useDialog } from '../ui/useDialog.tsx'
import { type Shelf, ShelfContext } from './actions.ts'
import { ImportDialog } from '../moving/ImportDialog.tsx'
import { Destination, useProjectLayer } from './Destination.tsx'
import { Problems } from './Problems.tsx'
import { SkillEditor } from './SkillEditor.tsx'
import { SkillGroups } from './SkillGroups.tsx'
import './skills.css'
import { SourcesDialog } from './Sources.tsx'
import { strings } from './strings.ts'
import { UpdatesDialog } from './UpdatesDialog.tsx'

const VIEWS = ['all', 'on', 'off', 'on-demand', 'repaired', 'shadowed'] as const

/** A view is one of `VIEWS`, or a tag after `#`. */
function narrowing(view: string): SkillList {
  if (view.startsWith('#')) return { tag: view.slice(1) }
  if (view === 'repaired' || view === 'shadowed') return { [view]: true }
  return view === 'all' ? {} : { state: view as State, shadowed: false }
}

export function SkillsTab(): ReactNode {
  const t = useStrings(strings)
  const layer = useLayer()
  const [query, setQuery] = useFilter('skills')
  const [view, setView] = useState('all')
  const [dialog, open] = useDialog()
  const overview = useQuery('skillSource.list', { layer }).data
  const shelf = useMemo((): Shelf => {
    const sources = overview?.items ?? []
    return { sources, open, labelOf: (key) => sources.find((source) => source.key === key)?.label ?? key }
  }, [overview, open])
  const tags = new Set([...(overview?.tags ?? []), ...(view.startsWith('#') ? [view.slice(1)] : [])])
  const views = [
    ...VIEWS.map((value) => ({ value, label: t(value) })),
    ...[...tags].map((tag) => ({ value: `#${tag}`, label: t('tagged', { tag }) })),
  ]
  return (
    <ShelfContext.Provider value={shelf}>
      <Toolbar>
        <Button icon="folder" onClick={() => open(SourcesDialog, {})}>
          {t('sources')}
        </Button>
        {!!overview?.fromGit.length && (
          <Button icon="refresh" onClick={() => open(UpdatesDialog, {})}>
            {t('check')}
          </Button>
        )}
        <span className="tr-grow" />
        <Button onClick={() => discovering.set({ query, kind: 'skill' })}>{t('findMore')}</Button>
        <ImportButton onClick={() => open(SkillImport, {})} />
        <AddButton onClick={() => open(SkillEditor, {})}>{t('create')}</AddButton>
      </Toolbar>
      <Problems problems={shelf.sources.flatMap(({ problems }) => problems)} />
      <Toolbar>
        <FilterField label={t('filter')} value={query} onChange={setQuery} />
        <Select label={t('show')} hideLabel options={views} value={view} onChange={setView} />
      </Toolbar>
      <SkillGroups
        args={{ layer, query, ...narrowing(view) }}
        whenEmpty={t(query || view !== 'all' ? 'noMatch' : 'empty')}
      />
      {dialog}
    </ShelfContext.Provider>
  )
}

function SkillImport({ onClose }: { onClose(): void }): ReactNode {
  const [skillSource, setSource] = useState('library')
  return (
    <ImportDialog kind="skill" into={{ skillSource, layer: useProjectLayer() }} onClose={onClose}>
      <Destination value={skillSource} onChange={setSource} />
    </ImportDialog>
  )
}
