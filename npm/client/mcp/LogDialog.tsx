import { type ReactNode, useContext, useLayoutEffect, useRef } from 'react'
import type { ServerCall, ServerLogLine, ServerRow } from '../../../index.d.ts'
import { usePolling } from '../data/revision.ts'
import { useQuery } from '../data/useQuery.ts'
import { LanguageContext, useStrings } from '../host/language.ts'
import { titleOf } from '../host/titles.ts'
import { Dialog } from '../ui/Dialog.tsx'
import { formatSize, useTime } from '../ui/format.ts'
import { Badge, List, Loaded, Notice, Row, Section } from '../ui/layout.tsx'
import { strings } from './strings.ts'

/** A line in the log is no change to the store, so nothing announces it. */
const POLL_MS = 1500

export function LogDialog({ server: { name }, onClose }: { server: ServerRow; onClose(): void }): ReactNode {
  const t = useStrings(strings)
  const log = useQuery('mcp.log', { name })
  usePolling(POLL_MS)
  return (
    <Dialog title={t('logTitle', { name })} isWide onClose={onClose}>
      <Loaded query={log}>
        {({ items, calls }) => (
          <>
            <Section title={t('output')}>
              {items.length > 0 ? <Lines lines={items} /> : <p className="tr-muted">{t('noOutput')}</p>}
            </Section>
            <Section title={t('calls')}>
              {calls.length > 0 ? <Calls calls={calls} /> : <p className="tr-muted">{t('noCalls')}</p>}
            </Section>
          </>
        )}
      </Loaded>
    </Dialog>
  )
}

/** It follows the newest line, unless the user has scrolled up. */
function Lines({ lines }: { lines: ServerLogLine[] }): ReactNode {
  const language = useContext(LanguageContext)
  const element = useRef<HTMLPreElement>(null)
  const isAtEnd = useRef(true)
  useLayoutEffect(() => {
    if (isAtEnd.current) element.current?.scrollTo(0, element.current.scrollHeight)
  })
  return (
    <pre
      ref={element}
      className="tr-code tr-mcp-output"
      tabIndex={0}
      onScroll={({ currentTarget: it }) => (isAtEnd.current = it.scrollHeight - it.scrollTop - it.clientHeight < 8)}
    >
      {lines.map(({ at, text }) => `${new Date(at).toLocaleTimeString(language)}  ${text}\n`).join('')}
    </pre>
  )
}

function Calls({ calls }: { calls: ServerCall[] }): ReactNode {
  const [t, time] = [useStrings(strings), useTime()]
  return (
    <List label={t('calls')}>
      {calls.toReversed().map(({ at, tool, session, ms, bytes, error }, index) => (
        <Row
          key={index}
          title={tool}
          badges={<Badge tone={error === null ? 'neutral' : 'error'}>{`${ms} ms · ${formatSize(bytes)}`}</Badge>}
          detail={`${time(at)} · ${session === null ? t('byYou') : titleOf(session)}`}
        >
          {error && <Notice tone="error">{error}</Notice>}
        </Row>
      ))}
    </List>
  )
}
