import { useEffect, useRef, useState } from 'react'

/** The value of the last render, for a callback that outlives the render that made it. */
export function useLatest<T>(value: T): { readonly current: T } {
  const latest = useRef(value)
  useEffect(() => {
    latest.current = value
  })
  return latest
}

/** Starts `work` once, even where React runs effects twice. */
export function useOnMount(work: () => unknown): void {
  const hasStarted = useRef(false)
  useEffect(() => {
    if (hasStarted.current) return
    hasStarted.current = true
    work()
  })
}

/** What is being typed, as of the last pause in the typing. Until the first pause it is `first`. */
export function useSettled(text: string, pauseMs: number, first = text): string {
  const [settled, setSettled] = useState(first)
  useEffect(() => {
    const timer = setTimeout(setSettled, pauseMs, text)
    return () => clearTimeout(timer)
  }, [text, pauseMs])
  return settled
}
