import { useState } from 'react'

const drafts = new Map<string, unknown>()

export interface Draft<T> {
  value: T
  update(change: Partial<T>): void
  /** Call it after saving, and on Cancel. */
  discard(): void
}

/** A form's state, which outlives its dialog until it is discarded. It stays in memory, as it may hold secrets. */
export function useDraft<T extends object>(key: string, initial: T): Draft<T> {
  const [changes, setChanges] = useState(() => drafts.get(key) as Partial<T> | undefined)
  return {
    value: { ...initial, ...changes },
    update(change) {
      const next = { ...(drafts.get(key) as Partial<T> | undefined), ...change }
      drafts.set(key, next)
      setChanges(next)
    },
    discard() {
      drafts.delete(key)
      setChanges(undefined)
    },
  }
}
