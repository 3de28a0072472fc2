import { useEffect } from 'react'
import { createStore } from './store.ts'

/** Grows whenever the data may have changed. Every query on screen follows it. */
export const revision = createStore(0)

export function refresh(): void {
  revision.set(revision.get() + 1)
}

/** Refreshes at intervals while the component is drawn, for data whose changes nothing announces. */
export function usePolling(everyMs: number): void {
  useEffect(() => {
    const timer = setInterval(refresh, everyMs)
    return () => clearInterval(timer)
  }, [everyMs])
}
