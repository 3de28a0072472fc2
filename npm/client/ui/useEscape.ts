import { useEffect } from 'react'
import { useLatest } from '../data/hooks.ts'

const open: object[] = []

/** Has Escape close this surface only while it is the top one. The older host would close Settings along with it. */
export function useEscape(close: () => void): void {
  const latest = useLatest(close)
  useEffect(() => {
    function onKeyDown(event: KeyboardEvent): void {
      if (event.key !== 'Escape' || open.at(-1) !== latest) return
      event.stopImmediatePropagation()
      // While a Chinese input method is composing, Escape belongs to it.
      if (event.isComposing) return
      event.preventDefault()
      latest.current()
    }
    open.push(latest)
    window.addEventListener('keydown', onKeyDown, true)
    return () => {
      open.splice(open.indexOf(latest), 1)
      window.removeEventListener('keydown', onKeyDown, true)
    }
  }, [latest])
}
