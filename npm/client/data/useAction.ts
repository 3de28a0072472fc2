import { useEffect, useRef, useState } from 'react'
import type { Args, OpName, Receipt, Value } from '../../../index.d.ts'
import { defineStrings } from '../host/language.ts'
import { withTitles } from '../host/titles.ts'
import { amendToast, type Toast, toast, undonePicks } from './toast.ts'
import { type ApiError, call, type CallOptions } from './api.ts'
import { refresh } from './revision.ts'

const strings = defineStrings({ undo: ['Undo', '撤销'], widen: ['Apply everywhere', '应用到所有位置'] })

/** Makes a change, shows its receipt and refreshes what is on screen. It rejects if the change failed. */
export async function change<Op extends OpName>(op: Op, args: Args<Op>, options?: CallOptions): Promise<Value<Op>> {
  try {
    const value = await call(op, args, options)
    const { summary } = (value ?? {}) as Partial<Receipt>
    if (typeof summary === 'string') {
      const offer = op === 'switch.set' ? wideningOf(args as Args<'switch.set'>) : undefined
      void showReceipt(summary, options?.from, op !== 'history.undo', offer)
    }
    return value
  } finally {
    refresh()
  }
}

function wideningOf(args: Args<'switch.set'>): Toast['offer'] {
  const isNarrow = args.layer !== undefined && args.layer !== 'global' && args.state !== 'inherit'
  return isNarrow ? { label: strings.now('widen'), run: () => act('switch.widen', args) } : undefined
}

/** The receipt shows at once, and gains Undo when the history confirms that the change can be undone. */
export async function showReceipt(
  text: string,
  from: CallOptions['from'] = 'panel',
  offersUndo = true,
  offer?: Toast['offer'],
): Promise<void> {
  const shown = { text: withTitles(text), offer }
  toast(shown)
  if (!offersUndo) return
  const recent = await call('history.list', { limit: 5 }, { from }).catch(() => undefined)
  const entry = recent?.items.find((item) => item.actor === from && item.summary === text)
  if (!entry?.canUndo) return
  function run(): Promise<unknown> {
    if (from === 'menu') undonePicks.set(undonePicks.get() + 1)
    return act('history.undo', { id: entry!.id }, { from })
  }
  amendToast(shown, { label: strings.now('undo'), run })
}

/** As `change`, for a control with no place of its own for an error. It resolves to `undefined` on failure. */
export function act<Op extends OpName>(op: Op, args: Args<Op>, options?: CallOptions): Promise<Value<Op> | undefined> {
  return change(op, args, options).catch(showError)
}

export function showError({ code, message }: ApiError): undefined {
  if (code !== 'job.cancelled') toast({ text: message, isError: true })
}

export interface Action {
  isBusy: boolean
  error?: ApiError
  /** `onDone` follows a success, unless the form has gone meanwhile. */
  run(work: () => Promise<unknown>, onDone?: () => void): Promise<void>
}

/** Tracks a piece of work for a form, which shows its error in place. Once the form has gone, a toast does. */
export function useAction(): Action {
  const [state, setState] = useState<Omit<Action, 'run'>>({ isBusy: false })
  const isShown = useRef(false)
  useEffect(() => {
    isShown.current = true
    return () => void (isShown.current = false)
  }, [])

  async function run(work: () => Promise<unknown>, onDone?: () => void): Promise<void> {
    setState({ isBusy: true })
    try {
      await work()
      setState({ isBusy: false })
      if (isShown.current) onDone?.()
    } catch (cause) {
      const error = cause as ApiError
      setState({ isBusy: false, error: error.code === 'job.cancelled' ? undefined : error })
      if (!isShown.current) showError(error)
    }
  }
  return { ...state, run }
}
