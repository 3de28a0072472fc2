import { type ReactNode, useState } from 'react'
import type { SessionSummary } from '../../../index.d.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { Button } from '../ui/controls.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Empty, Loaded, Notice } from '../ui/layout.tsx'
import { Messages } from './parts.tsx'
import { strings } from './strings.ts'

const STRETCH = 40

interface PreviewDialogProps {
  row: SessionSummary
  /** It opens where this is found. */
  query?: string
  onOpen(row: SessionSummary): Promise<void>
  onClose(): void
}

export function PreviewDialog({ row, query, onOpen, onClose }: PreviewDialogProps): ReactNode {
  const t = useStrings(strings)
  const [offset, setOffset] = useState<number>()
  const stretch = useQuery('session.get', { id: row.id, query, offset, limit: STRETCH })
  const { offset: start = 0, messages: shown = [], hasMore = false } = stretch.data ?? {}
  const actions = (
    <>
      <Button variant="primary" onClick={() => onOpen(row).then(onClose)}>
        {t(row.isArchived ? 'restoreAndOpen' : 'open')}
      </Button>
      {(start > 0 || hasMore) && (
        <>
          <Button disabled={start === 0} onClick={() => setOffset(Math.max(0, start - STRETCH))}>
            {t('earlier')}
          </Button>
          <Button disabled={!hasMore} onClick={() => setOffset(start + shown.length)}>
            {t('later')}
          </Button>
        </>
      )}
    </>
  )
  return (
    <Dialog title={row.title} isWide onClose={onClose} actions={actions}>
      <Loaded query={stretch}>
        {({ messages, damaged }) => (
          <>
            {damaged > 0 && <Notice tone="warn">{t('damaged')}</Notice>}
            {messages.length > 0 ? <Messages key={start} messages={messages} /> : <Empty>{t('nothingSaid')}</Empty>}
          </>
        )}
      </Loaded>
    </Dialog>
  )
}
