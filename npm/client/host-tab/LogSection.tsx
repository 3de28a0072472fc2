import type { ReactNode } from 'react'
import { act } from '../data/useAction.ts'
import { useQuery } from '../data/useQuery.ts'
import { defineStrings, useStrings } from '../host/language.ts'
import { Button } from '../ui/controls.tsx'
import { Disclosure, Empty, Loaded, Toolbar } from '../ui/layout.tsx'

const SHOWN = 200

const strings = defineStrings({
  title: ['Log', '日志'],
  note: [
    'The latest {count} line{s}, newest first. At most 3 MiB is kept, in logs/.',
    '最近 {count} 行，最新的在前。最多保留 3 MiB，位于 logs/。',
  ],
  clear: ['Clear the log', '清空日志'],
  empty: ['Changes and failures will be listed here.', '更改和故障会记录在这里。'],
})

export function LogSection(): ReactNode {
  return (
    <Disclosure title={useStrings(strings)('title')}>
      <Lines />
    </Disclosure>
  )
}

function Lines(): ReactNode {
  const t = useStrings(strings)
  const log = useQuery('log.list', { limit: SHOWN })
  return (
    <Loaded query={log}>
      {({ items }) =>
        items.length === 0 ? (
          <Empty>{t('empty')}</Empty>
        ) : (
          <>
            <Toolbar>
              <p className="tr-muted tr-grow">{t('note', { count: items.length })}</p>
              <Button onClick={() => act('log.clear', {})}>{t('clear')}</Button>
            </Toolbar>
            <pre className="tr-code tr-scroll" tabIndex={0}>
              {items.join('\n')}
            </pre>
          </>
        )
      }
    </Loaded>
  )
}
