import { useState } from 'react'
import type { Args, OpName, Value } from '../../../index.d.ts'
import { toast } from '../ui/Toasts.tsx'
import { type ApiError, call, type CallOptions } from './api.ts'
import { refresh } from './revision.ts'

/** Makes a change, shows its receipt and refreshes what is on screen. It rejects if the change failed. */
export async function change<Op extends OpName>(op: Op, args: Args<Op>, options?: CallOptions): Promise<Value<Op>> {
  try {
    const value = await call(op, args, options)
    const { summary } = (value ?? {}) as { summary?: unknown }
    if (typeof summary === 'string') toast({ text: summary })
    return value
  } finally {
    refresh()
  }
}

/** As `change`, for a control with no place of its own for an error. It resolves to `undefined` on failure. */
export function act<Op extends OpName>(op: Op, args: Args<Op>, options?: CallOptions): Promise<Value<Op> | undefined> {
  return change(op, args, options).catch((error: ApiError) => void toast({ text: error.message, isError: true }))
}

export interface Action {
  isBusy: boolean
  error?: ApiError
  run(work: () => Promise<unknown>): Promise<void>
}

/** Tracks a piece of work for a form, which shows its error in place. */
export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, 'run'>>({ isBusy: false })
  async function run(work: () => Promise<unknown>): Promise<void> {
    setState({ isBusy: true })
    await work().then(
      () => setState({ isBusy: false }),
      (error: ApiError) => setState({ isBusy: false, error }),
    )
  }
  return { ...state, run }
}
