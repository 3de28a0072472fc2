import { type ReactNode, useState } from 'react'
import type { SessionProject } from '../../../index.d.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { Button } from '../ui/controls.tsx'
import { Empty, List, Loaded } from '../ui/layout.tsx'
import { common } from '../ui/strings.ts'
import { BatchBar } from './BatchBar.tsx'
import type { Filter } from './Filters.tsx'
import { Indexing } from './Indexing.tsx'
import { Highlighted } from './parts.tsx'
import { type Controls, SessionItem } from './SessionItem.tsx'
import { strings } from './strings.ts'

const PAGE = 25

interface SearchResultsProps extends Controls {
  query: string
  filter: Filter
  projects: SessionProject[]
}

export function SearchResults({ query, filter, projects, ...controls }: SearchResultsProps): ReactNode {
  const [t, c] = [useStrings(strings), useStrings(common)]
  const [more, setMore] = useState({ query, limit: PAGE })
  const limit = more.query === query ? more.limit : PAGE
  const found = useQuery('search', { query, kinds: ['session'], limit, ...filter })
  const titleOf = (path: string | null): string | undefined => projects.find((project) => project.path === path)?.title
  return (
    <Loaded query={found}>
      {({ items, total, indexing, isPartial }) => (
        <>
          {indexing ? <Indexing {...indexing} /> : total === 0 && <Empty>{t('noHits')}</Empty>}
          {total > 0 && (
            <>
              <p className="tr-muted" role="status">
                {isPartial ? c('partial') : t('hits', { count: total })}
              </p>
              <List label={t('hits', { count: total })}>
                {items.map(
                  ({ session: row, snippet, marks }) =>
                    row && (
                      <SessionItem key={row.id} row={row} project={titleOf(row.project)} query={query} {...controls}>
                        <Highlighted text={snippet} marks={marks} />
                      </SessionItem>
                    ),
                )}
              </List>
            </>
          )}
          {total > limit && (
            <Button variant="ghost" onClick={() => setMore({ query, limit: limit + 2 * PAGE })}>
              {t('showMore')}
            </Button>
          )}
          <BatchBar rows={items.flatMap(({ session }) => session ?? [])} {...controls} />
        </>
      )}
    </Loaded>
  )
}
