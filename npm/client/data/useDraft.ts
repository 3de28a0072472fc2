import { useRef, useState } from 'react'

const drafts = new Map<string, unknown>()

export interface Draft<T> {
  value: T
  update(change: Partial<T>): void
  /** As `update`, for secrets: from here on, nothing outlives the dialog. */
  detach(change: Partial<T>): void
  /** Call it after saving, and on Cancel. */
  discard(): void
}

/** A form's state, which outlives its dialog until it is discarded. It stays in memory, as it may hold secrets. */
export function useDraft<T extends object>(key: string, initial: T): Draft<T> {
  const [changes, setChanges] = useState(() => drafts.get(key) as Partial<T> | undefined)
  const kept = useRef(drafts)
  function update(change: Partial<T>): void {
    const next = { ...(kept.current.get(key) as Partial<T> | undefined), ...change }
    kept.current.set(key, next)
    setChanges(next)
  }
  return {
    value: { ...initial, ...changes },
    update,
    detach(change) {
      kept.current = new Map([[key, kept.current.get(key)]])
      update(change)
    },
    discard() {
      for (const place of [drafts, kept.current]) place.delete(key)
      setChanges(undefined)
    },
  }
}
