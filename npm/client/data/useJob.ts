import { useEffect, useState } from 'react'
import type { JobState } from '../../../index.d.ts'
import { call, type CallOptions } from './api.ts'

const POLL_MS = 400

export interface Job {
  isRunning: boolean
  isCancelling: boolean
  /** What the operation last said about its progress. */
  state?: JobState
  /** Pass the options on to `call`, `change` or `act`. Once cancelled, those fail with the code `job.cancelled`. */
  run<T>(work: (options: CallOptions) => Promise<T>): Promise<T>
  cancel(): void
}

interface Running {
  id: string
  stop: AbortController
}

/** Long work that `Progress` shows, and that the user can cancel. */
export function useJob(): Job {
  const [running, setRunning] = useState<Running>()
  const [cancelled, setCancelled] = useState<Running>()
  const [state, setState] = useState<JobState>()
  const isCancelling = running !== undefined && running === cancelled

  useEffect(() => {
    if (!running) return
    let timer: number
    let isCurrent = true
    // A cancellation is repeated, as the request may still have been on its way the first time.
    async function poll({ id, stop }: Running): Promise<void> {
      const latest = await call(isCancelling ? 'job.cancel' : 'job.get', { id }).catch(() => null)
      if (!isCurrent) return
      if (latest) setState(latest)
      // A change is waited for, so that the user learns whether it was made. Anything else can be left behind.
      if (isCancelling && latest && !latest.writes) stop.abort()
      timer = window.setTimeout(poll, POLL_MS, running)
    }
    timer = window.setTimeout(poll, isCancelling ? 0 : POLL_MS, running)
    return () => {
      isCurrent = false
      clearTimeout(timer)
    }
  }, [running, isCancelling])

  async function run<T>(work: (options: CallOptions) => Promise<T>): Promise<T> {
    // `crypto.randomUUID` is missing on a page served over plain HTTP to another machine.
    const job = { id: crypto.getRandomValues(new Uint32Array(4)).join('-'), stop: new AbortController() }
    setState(undefined)
    setRunning(job)
    try {
      return await work({ job: job.id, signal: job.stop.signal })
    } finally {
      setRunning((latest) => (latest === job ? undefined : latest))
    }
  }

  return { isRunning: running !== undefined, isCancelling, state, run, cancel: () => setCancelled(running) }
}
