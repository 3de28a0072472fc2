import { type ReactNode, useState } from 'react'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { useFilter } from '../data/filter.ts'
import { ImportButton } from '../ui/buttons.tsx'
import { FilterField } from '../ui/FilterField.tsx'
import { Toolbar } from '../ui/layout.tsx'
import { Progress } from '../ui/Progress.tsx'
import { useActions } from './actions.tsx'
import { type Filter, Filters, type Shown } from './Filters.tsx'
import { ImportDialog } from './import/ImportDialog.tsx'
import { ProjectGroups } from './ProjectGroups.tsx'
import { Retention } from './Retention.tsx'
import { SearchResults } from './SearchResults.tsx'
import './sessions.css'
import { strings } from './strings.ts'
import { useSelection } from './useSelection.ts'

export function SessionsTab(): ReactNode {
  const t = useStrings(strings)
  const [typed, setTyped] = useFilter('sessions')
  const [shown, setShown] = useState<Shown>('archived')
  const [filter, setFilter] = useState<Filter>({})
  const [isImporting, setImporting] = useState(false)
  const projects = useQuery('session.projects', {}).data?.items ?? []
  const [actions, selection] = [useActions(), useSelection()]
  const listProps = { filter, projects, actions, selection }
  const query = typed.trim()
  const showAll = (): void => setShown('all')
  return (
    <>
      <Toolbar>
        <FilterField label={t('search')} value={typed} onChange={setTyped} />
        <ImportButton onClick={() => setImporting(true)} />
      </Toolbar>
      <Filters
        shown={query ? undefined : shown}
        onShown={setShown}
        projects={projects}
        filter={filter}
        onFilter={setFilter}
      />
      {query ? (
        <SearchResults query={query} {...listProps} />
      ) : (
        <ProjectGroups shown={shown} onShowAll={showAll} {...listProps} />
      )}
      <Progress job={actions.job} label={t('working')} />
      {!query && <Retention />}
      {actions.dialog}
      {isImporting && <ImportDialog projects={projects} onImported={showAll} onClose={() => setImporting(false)} />}
    </>
  )
}
