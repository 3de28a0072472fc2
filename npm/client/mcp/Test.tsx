import { type ReactNode, useEffect, useRef, useState } from 'react'
import type { Args, ServerTested } from '../../../index.d.ts'
import { type ApiError, call } from '../data/api.ts'
import { type Job, useJob } from '../data/useJob.ts'
import { useStrings } from '../host/language.ts'
import { Notice } from '../ui/layout.tsx'
import { Progress } from '../ui/Progress.tsx'
import { strings } from './strings.ts'

/** Time for a first `npx` download. The user can cancel. */
const TIMEOUT_MS = 300_000

export interface Test {
  job: Job
  /** Absent as soon as what was tested has changed. */
  outcome?: ServerTested
  run(): Promise<void>
}

export function useTest(args: Args<'mcp.test'>, alsoDependsOn?: unknown): Test {
  const job = useJob()
  const subject = JSON.stringify([args, alsoDependsOn])
  const [last, setLast] = useState<{ subject: string; outcome?: ServerTested }>()
  async function run(): Promise<void> {
    setLast(undefined)
    const outcome = await job
      .run((options) => call('mcp.test', { ...args, timeoutMs: TIMEOUT_MS }, options))
      .catch(({ code, message }: ApiError) =>
        code === 'job.cancelled' ? undefined : { connected: false, tools: [], warnings: [], problem: message },
      )
    setLast({ subject, outcome })
  }
  return { job, outcome: last?.subject === subject ? last.outcome : undefined, run }
}

export function TestOutcome({ test: { job, outcome } }: { test: Test }): ReactNode {
  const t = useStrings(strings)
  const element = useRef<HTMLDivElement>(null)
  const isShown = job.isRunning || outcome !== undefined
  useEffect(() => {
    if (job.isRunning || outcome) element.current?.scrollIntoView({ block: 'nearest' })
  }, [job.isRunning, outcome])
  if (!isShown) return null
  return (
    <div ref={element} aria-live="polite">
      <Progress job={job} label={t('testing')} />
      {outcome?.connected && (
        <Notice tone="success">
          <strong>{t('works', { count: outcome.tools.length })}</strong>
          <p>{outcome.tools.map(({ name }) => name).join(', ')}</p>
        </Notice>
      )}
      {!!outcome?.warnings.length && <Notice tone="warn">{outcome.warnings.join('\n')}</Notice>}
      {outcome?.problem && <Notice tone="error">{outcome.problem}</Notice>}
      {outcome?.code === 'mcp.sign-in' && <p className="tr-muted">{t('signInLater')}</p>}
    </div>
  )
}
