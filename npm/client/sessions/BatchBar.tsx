import type { ReactNode } from 'react'
import type { SessionSummary } from '../../../index.d.ts'
import { useStrings } from '../host/language.ts'
import { Button } from '../ui/controls.tsx'
import { common } from '../ui/strings.ts'
import type { Controls } from './SessionItem.tsx'
import { strings } from './strings.ts'

/** Acts on the ticked ones among `rows`: a tick that a filter has hidden never counts. */
export function BatchBar({ rows, actions, selection }: Controls & { rows: SessionSummary[] }): ReactNode {
  const [t, c] = [useStrings(strings), useStrings(common)]
  const chosen = rows.filter(({ id }) => selection.has(id))
  if (chosen.length === 0) return null
  const archived = chosen.filter(({ isArchived }) => isArchived)
  const live = chosen.filter(({ isArchived }) => !isArchived)
  const label = t('selected', { count: chosen.length })
  const move = (some: SessionSummary[], isArchived: boolean): unknown =>
    actions.setArchived(some, isArchived).then((done) => done && selection.clear())
  return (
    <div className="tr-toolbar tr-session-batch" role="group" aria-label={label}>
      <span className="tr-grow">{label}</span>
      {live.length > 0 && <Button onClick={() => move(live, true)}>{t('archive')}</Button>}
      {archived.length > 0 && <Button onClick={() => move(archived, false)}>{t('restore')}</Button>}
      <Button onClick={() => actions.export(chosen)}>{c('export')}</Button>
      {live.length === 0 && (
        <Button variant="danger" onClick={() => actions.delete(archived)}>
          {c('delete')}
        </Button>
      )}
      <Button variant="ghost" icon="close" aria-label={t('clear')} onClick={selection.clear} />
    </div>
  )
}
