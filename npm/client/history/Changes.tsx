import { type ReactNode, useState } from 'react'
import type { JournalEntry } from '../../../index.d.ts'
import { act } from '../data/useAction.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { withTitles } from '../host/titles.ts'
import { useLayerName } from '../scope/names.ts'
import { Button } from '../ui/controls.tsx'
import { useTime } from '../ui/format.ts'
import { Badge, List, Loaded, Row } from '../ui/layout.tsx'
import { strings } from './strings.ts'

const PAGE = 50
const ACTORS = ['panel', 'menu', 'model', 'script', 'cli', 'shim'] as const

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
  const [t, nameOf, time] = [useStrings(strings), useLayerName(), useTime()]
  const { id, at, actor, session, canUndo, undoes, undoneBy } = entry
  const layer = entry.layer ?? (session ? { session } : undefined)
  const summary = withTitles(entry.summary)
  // An actor from a later version shows as it is stored.
  const known = ACTORS.find((name) => name === actor)
  const action = t(undoes === null ? 'undo' : 'redo')
  return (
    <Row
      title={summary}
      badges={undoneBy !== null && <Badge>{t('undone')}</Badge>}
      detail={[time(at), known ? t(known) : actor, layer && nameOf(layer)].filter(Boolean).join(' · ')}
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
