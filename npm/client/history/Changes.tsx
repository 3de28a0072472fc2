import { type ReactNode, useState } from 'react'
import type { JournalEntry } from '../../../index.d.ts'
import { act } from '../data/useAction.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { asSeenHere } from '../host/titles.ts'
import { useLayerName } from '../scope/names.ts'
import { Button } from '../ui/controls.tsx'
import { useTime } from '../ui/format.ts'
import { Badge, List, Loaded, Row } from '../ui/layout.tsx'
import { strings } from './strings.ts'
import { useWord } from './words.ts'

const PAGE = 50

export function Changes({ most }: { most?: number }): ReactNode {
  const t = useStrings(strings)
  const [limit, setLimit] = useState(most ?? PAGE)
  return (
    <Loaded query={useQuery('history.list', { limit })}>
      {({ items, total }) => (
        <>
          <List label={t('changes')} empty={t('noChanges')}>
            {items.map((entry) => (
              <Change key={entry.id} entry={entry} />
            ))}
          </List>
          {total > limit && !most && <Button onClick={() => setLimit(limit + PAGE)}>{t('showMore')}</Button>}
        </>
      )}
    </Loaded>
  )
}

function Change({ entry }: { entry: JournalEntry }): ReactNode {
  const [t, nameOf, word, time] = [useStrings(strings), useLayerName(), useWord(), useTime()]
  const { id, at, actor, session, canUndo, undoes, undoneBy } = entry
  const layer = entry.layer ?? (session ? { session } : undefined)
  const summary = asSeenHere(entry.summary, entry.layer)
  const action = t(undoes === null ? 'undo' : 'redo')
  return (
    <Row
      title={summary}
      badges={undoneBy !== null && <Badge>{t('undone')}</Badge>}
      detail={[time(at), word(actor), layer && nameOf(layer)].filter(Boolean).join(' · ')}
      actions={
        canUndo && (
          <Button aria-label={t('actionOn', { action, what: summary })} onClick={() => act('history.undo', { id })}>
            {action}
          </Button>
        )
      }
    />
  )
}
