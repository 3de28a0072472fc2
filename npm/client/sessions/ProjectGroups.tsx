import { type ReactNode, useState } from 'react'
import type { SessionProject, SessionSummary } from '../../../index.d.ts'
import { act } from '../data/useAction.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { Button } from '../ui/controls.tsx'
import { Badge, Empty, List, Loaded, Notice } from '../ui/layout.tsx'
import { BatchBar } from './BatchBar.tsx'
import type { Filter, Shown } from './Filters.tsx'
import { Indexing } from './Indexing.tsx'
import { Tick } from './parts.tsx'
import { type Controls, SessionItem } from './SessionItem.tsx'
import { strings } from './strings.ts'

const FIRST_ROWS = 8
const MORE_ROWS = 50

interface ProjectGroupsProps extends Controls {
  shown: Shown
  filter: Filter
  projects: SessionProject[]
  onShowAll(): void
}

export function ProjectGroups({ shown, filter, projects, onShowAll, ...controls }: ProjectGroupsProps): ReactNode {
  const t = useStrings(strings)
  const list = useQuery('session.list', { ...filter, archived: shown === 'all' ? undefined : shown === 'archived' })
  const empty = (
    <Empty>
      <p>{t(shown === 'archived' ? 'noneArchived' : 'none')}</p>
      {shown === 'archived' && <Button onClick={onShowAll}>{t('showAll')}</Button>}
    </Empty>
  )
  return (
    <Loaded query={list}>
      {({ items, total, indexing }) => (
        <>
          {indexing ? <Indexing {...indexing} /> : total === 0 && empty}
          {total > items.length && <Notice>{t('latestOnly', { shown: items.length, total })}</Notice>}
          {[...Map.groupBy(items, ({ project }) => project)].map(([path, rows]) => (
            <Group key={path} project={projects.find((project) => project.path === path)} rows={rows} {...controls} />
          ))}
          <BatchBar rows={items} {...controls} />
        </>
      )}
    </Loaded>
  )
}

function Group({
  project,
  rows,
  ...controls
}: Controls & { project?: SessionProject; rows: SessionSummary[] }): ReactNode {
  const t = useStrings(strings)
  const [count, setCount] = useState(FIRST_ROWS)
  const name = project?.title ?? rows[0]?.project ?? t('noProject')
  const isLost = project?.isRegistered === false
  return (
    <section className="tr-session-group">
      <div className="tr-row-line">
        <Tick label={t('selectGroup', { name })} ids={rows.map(({ id }) => id)} selection={controls.selection} />
        <div className="tr-grow">
          <div className="tr-row-title">
            <h3>{name}</h3>
            <Badge>{rows.length}</Badge>
            {project?.exists === false && <Badge tone="warn">{t('folderGone')}</Badge>}
            {isLost && project.exists && <Badge tone="warn">{t('unregistered')}</Badge>}
          </div>
          <p className="tr-muted tr-row-detail">{project?.path}</p>
        </div>
        {isLost && project.exists && (
          <Button onClick={() => act('session.register', { project: project.path })}>{t('register')}</Button>
        )}
      </div>
      <List label={name}>
        {rows.slice(0, count).map((row) => (
          <SessionItem key={row.id} row={row} {...controls} />
        ))}
      </List>
      {rows.length > count && (
        <Button variant="ghost" onClick={() => setCount(count + MORE_ROWS)}>
          {t('showMore')}
        </Button>
      )}
    </section>
  )
}
