import { useEffect } from 'react'
import { useLatest } from '../data/hooks.ts'
import { undonePicks } from '../data/toast.ts'
import { useHost } from '../host/slots.ts'
import { drilled } from './toolsSource.ts'

/** A click on Undo closes the menu, and would leave its path, such as `/skills:`, in the chat box. */
export function Leftover(): null {
  const { inputActions, useInput } = useHost()
  const draft = useLatest(useInput?.((input) => input.draft) ?? '')
  useEffect(
    () =>
      undonePicks.subscribe(() => {
        if (draft.current.startsWith('/') && drilled(draft.current.trim().slice(1))) inputActions?.setDraft('')
      }),
    [inputActions, draft],
  )
  return null
}
