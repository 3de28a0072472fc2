import { type ReactNode, useState } from 'react'
import type { FoundTranscript, SessionImportOutcome, TranscriptFormat } from '../../../../index.d.ts'
import { useQuery } from '../../data/useQuery.ts'
import { useStrings } from '../../host/language.ts'
import { Dialog } from '../../ui/Dialog.tsx'
import { formatSize, useDate } from '../../ui/format.ts'
import { Badge, Loaded, Notice } from '../../ui/layout.tsx'
import { VirtualList } from '../../ui/VirtualList.tsx'
import { Messages, Tick, TitleButton } from '../parts.tsx'
import { strings } from '../strings.ts'
import type { Selection } from '../useSelection.ts'

const PROGRAMS: Partial<Record<TranscriptFormat, string>> = {
  'claude-code': 'Claude Code',
  codex: 'Codex',
  cursor: 'Cursor',
  'cursor-markdown': 'Cursor',
  toolroom: 'Toolroom',
}

interface FindListProps {
  items: FoundTranscript[]
  /** By path. */
  outcomes: Map<string, SessionImportOutcome>
  selection: Selection
}

export function FindList({ items, outcomes, selection }: FindListProps): ReactNode {
  const t = useStrings(strings)
  const date = useDate()
  const [previewed, preview] = useState<FoundTranscript>()

  function drawRow(index: number): ReactNode {
    const item = items[index]!
    const session = outcomes.get(item.path)?.session
    const facts = [PROGRAMS[item.format] ?? t('plainText'), date(item.modifiedAt), formatSize(item.bytes), item.folder]
    return (
      <div className="tr-row-line tr-grow tr-session-find">
        <Tick label={t('select', { name: item.title })} ids={[item.path]} selection={selection} />
        <div className="tr-grow">
          <TitleButton title={item.title} onClick={() => preview(item)} />
          <p className="tr-muted">{facts.filter(Boolean).join(' · ')}</p>
        </div>
        {session?.isNew ? (
          <Badge tone="success">{t('imported')}</Badge>
        ) : (
          (session || item.isImported) && <Badge>{t('alreadyThere')}</Badge>
        )}
      </div>
    )
  }

  return (
    <>
      <VirtualList label={t('transcripts')} count={items.length} rowHeight={56} maxHeight={280}>
        {drawRow}
      </VirtualList>
      {previewed && <TranscriptDialog item={previewed} onClose={() => preview(undefined)} />}
    </>
  )
}

function TranscriptDialog({ item, onClose }: { item: FoundTranscript; onClose(): void }): ReactNode {
  const t = useStrings(strings)
  return (
    <Dialog title={item.title} isWide onClose={onClose}>
      <Loaded query={useQuery('session.previewImport', { path: item.path })}>
        {({ messages, userTurns, isCut, problem }) => (
          <>
            <p className="tr-muted">{t('turns', { count: userTurns })}</p>
            {problem && <Notice tone="warn">{problem}</Notice>}
            <Messages messages={messages} />
            {isCut && <Notice>{t('beginningOnly')}</Notice>}
          </>
        )}
      </Loaded>
    </Dialog>
  )
}
