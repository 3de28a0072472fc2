import type { ReactNode } from 'react'
import type { SessionSummary } from '../../../index.d.ts'
import { useStrings } from '../host/language.ts'
import { Button } from '../ui/controls.tsx'
import { formatSize, useDate } from '../ui/format.ts'
import { Badge } from '../ui/layout.tsx'
import { MoreMenu } from '../ui/Menu.tsx'
import { common } from '../ui/strings.ts'
import type { Actions } from './actions.tsx'
import { Tick, TitleButton } from './parts.tsx'
import { strings } from './strings.ts'
import type { Selection } from './useSelection.ts'

export interface Controls {
  actions: Actions
  selection: Selection
}

interface SessionItemProps extends Controls {
  row: SessionSummary
  /** In a list that mixes projects. */
  project?: string
  /** The search that found it. */
  query?: string
  children?: ReactNode
}

export function SessionItem({ row, project, query, actions, selection, children }: SessionItemProps): ReactNode {
  const [t, c] = [useStrings(strings), useStrings(common)]
  const date = useDate()
  const { id, title, isArchived } = row
  const expiry = row.expiresAt !== null && !row.isDeferred && t('expires', { date: date(row.expiresAt) })
  const facts = [project, date(row.updatedAt), t('turns', { count: row.turns }), formatSize(row.bytes), expiry]
  return (
    <li className="tr-row">
      <div className="tr-row-line">
        <Tick label={t('select', { name: title })} ids={[id]} selection={selection} />
        <div className="tr-grow">
          <div className="tr-row-title">
            <TitleButton title={title} onClick={() => actions.preview(row, query)} />
            {isArchived && !row.isDeferred && <Badge>{t('archived')}</Badge>}
            {row.isDeferred && (
              <Badge tone="warn" title={t('deferredWhy')}>
                {t('deferred')}
              </Badge>
            )}
          </div>
          <p className="tr-muted tr-row-detail">{facts.filter(Boolean).join(' · ')}</p>
        </div>
        <Button onClick={() => (isArchived ? actions.setArchived([row], false) : actions.open(row))}>
          {t(isArchived ? 'restore' : 'open')}
        </Button>
        <MoreMenu
          name={title}
          items={[
            isArchived
              ? { label: t('restoreAndOpen'), onSelect: () => actions.open(row) }
              : { label: t('archive'), onSelect: () => actions.setArchived([row], true) },
            { label: c('export'), onSelect: () => actions.export([row]) },
            isArchived && { label: t('deleteForGood'), onSelect: () => actions.delete([row]) },
          ]}
        />
      </div>
      {children}
    </li>
  )
}
