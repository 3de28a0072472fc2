// What can be done to one conversation or to a selection, with the dialogs that it takes.
import type { ReactNode } from 'react'
import type { SessionSummary } from '../../../index.d.ts'
import { act, change, showError } from '../data/useAction.ts'
import { type Job, useJob } from '../data/useJob.ts'
import { useStrings } from '../host/language.ts'
import { useHost } from '../host/slots.ts'
import { closePage } from '../data/overlay.ts'
import { Dialog } from '../ui/Dialog.tsx'
import { Notice } from '../ui/layout.tsx'
import { useDialog } from '../ui/useDialog.tsx'
import { ExportDialog } from './ExportDialog.tsx'
import { openConversation } from './host-sessions.ts'
import { PreviewDialog } from './PreviewDialog.tsx'
import { strings } from './strings.ts'

const TITLES_SHOWN = 6

export interface Actions {
  job: Job
  dialog: ReactNode
  setArchived(rows: SessionSummary[], isArchived: boolean): Promise<unknown>
  /** Jumps to it, after restoring it if need be. */
  open(row: SessionSummary): Promise<void>
  preview(row: SessionSummary, query?: string): void
  export(rows: SessionSummary[]): void
  delete(rows: SessionSummary[]): void
}

export function useActions(): Actions {
  const { ctx, close } = useHost()
  const job = useJob()
  const [dialog, show] = useDialog()

  function setArchived(rows: SessionSummary[], isArchived: boolean): Promise<unknown> {
    const ids = rows.map(({ id }) => id)
    return job.run((options) => act(isArchived ? 'session.archive' : 'session.restore', { ids }, options))
  }

  async function open(row: SessionSummary): Promise<void> {
    if (row.isArchived && !(await setArchived([row], false))) return
    await openConversation(ctx, row.id).then(close ?? closePage, showError)
  }

  return {
    job,
    dialog,
    setArchived,
    open,
    preview: (row, query) => show(PreviewDialog, { row, query, onOpen: open }),
    export: (rows) => show(ExportDialog, { ids: rows.map(({ id }) => id) }),
    delete: (rows) => show(DeleteDialog, { rows }),
  }
}

function DeleteDialog({ rows, onClose }: { rows: SessionSummary[]; onClose(): void }): ReactNode {
  const t = useStrings(strings)
  const job = useJob()
  const run = (): Promise<unknown> =>
    job.run((options) => change('session.delete', { ids: rows.map(({ id }) => id) }, options))
  return (
    <Dialog
      title={t('deleteTitle')}
      progress={{ job, label: t('working') }}
      onClose={onClose}
      submit={{ label: t('deleteForGood'), run, isDanger: true }}
    >
      <Notice tone="warn">{t('deleteWarning')}</Notice>
      <ul className="tr-session-doomed">
        {rows.slice(0, TITLES_SHOWN).map(({ id, title }) => (
          <li key={id}>{title}</li>
        ))}
        {rows.length > TITLES_SHOWN && <li>{t('andMore', { count: rows.length - TITLES_SHOWN })}</li>}
      </ul>
    </Dialog>
  )
}
