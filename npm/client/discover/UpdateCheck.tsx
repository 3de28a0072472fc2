// What has changed at the sources of imported things. Nothing is written until the user has reviewed an update.
import { type ReactNode, useState } from 'react'
import type { SourceUpdate } from '../../../index.d.ts'
import { change } from '../data/useAction.ts'
import { useOnce } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { ReviewDialog } from '../moving/ReviewDialog.tsx'
import { Update } from '../skills/UpdatesDialog.tsx'
import { Button } from '../ui/controls.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Empty, List, Loaded, Notice, Row } from '../ui/layout.tsx'
import { strings } from './strings.ts'

export function UpdateCheck({ isOffline, onClose }: { isOffline?: boolean; onClose(): void }): ReactNode {
  const t = useStrings(strings)
  const query = useOnce('update.check', { offline: isOffline })
  const [reviewed, review] = useState<SourceUpdate>()
  const [applied, setApplied] = useState<SourceUpdate[]>([])
  if (reviewed) {
    const { source } = reviewed
    return (
      <ReviewDialog
        title={t('updates')}
        report={reviewed}
        confirmLabel={t('update')}
        apply={async (choices) => {
          const receipt = await (source
            ? change('import.apply', { ...source, ...choices })
            : change('migrate.apply', choices))
          setApplied([...applied, reviewed])
          return receipt
        }}
        onClose={() => review(undefined)}
      />
    )
  }
  return (
    <Dialog title={t('updates')} isWide onClose={onClose}>
      {!query.data && !query.error ? (
        <p className="tr-muted">{t('checking')}</p>
      ) : (
        <Loaded query={query}>
          {({ items, skills, problems }) => {
            const open = items.filter((update) => !applied.includes(update))
            return (
              <>
                {problems.length > 0 && <Notice tone="warn">{problems.join('\n')}</Notice>}
                {open.length + skills.length === 0 ? (
                  problems.length === 0 && <Empty>{t('upToDate')}</Empty>
                ) : (
                  <List label={t('updates')}>
                    {open.map((update) => {
                      const names = update.items.flatMap(({ within, savedAs }) => (within ? [] : [savedAs])).join(', ')
                      return (
                        <Row
                          key={names}
                          title={names}
                          detail={update.source?.path ?? update.items[0]?.source}
                          actions={<Button onClick={() => review(update)}>{t('review')}</Button>}
                        />
                      )
                    })}
                    {skills.map((update) => (
                      <Update key={update.name} update={update} />
                    ))}
                  </List>
                )}
              </>
            )
          }}
        </Loaded>
      )}
    </Dialog>
  )
}
