// What every editor shares: unsaved edits that outlive the dialog, and saving them without overwriting anyone.
import { useRef, useState } from 'react'
import { defineStrings } from '../host/language.ts'
import { ApiError } from './api.ts'
import { isSame } from './store.ts'

const strings = defineStrings({
  conflict: [
    'This was changed elsewhere while you were editing. Save again to replace that with yours. There it now reads:\n{theirs}',
    '在你编辑期间，它已在别处被修改。再次保存将用你的内容替换。别处的内容现在是：\n{theirs}',
  ],
  gone: [
    'This was renamed or deleted elsewhere, so nothing was saved. Your text is still here to copy.',
    '它已在别处被重命名或删除，因此未保存。你的内容仍在这里，可以复制。',
  ],
})

interface Edits<T> {
  changes: Partial<T>
  /** What each changed field held when the user began to change it. */
  base: Partial<T>
}

/** They stay in memory, as what the user types may be a secret. */
const drafts = new Map<string, Edits<never>>()

/** The `value` and `onChange` of the control for one field. */
export type Field<T> = <Key extends keyof T>(key: Key) => { value: T[Key]; onChange(value: T[Key]): void }

export function fieldsOf<T>(value: T, update: (change: Partial<T>) => void): Field<T> {
  return (key) => ({ value: value[key], onChange: (next) => update({ [key]: next } as unknown as Partial<T>) })
}

export interface DraftState {
  /** It was typed in an earlier dialog. */
  isRestored: boolean
  discard(): void
}

export interface Draft<T> extends DraftState {
  value: T
  update(change: Partial<T>): void
  /** Shows secrets in the fields that were not edited. No edit of such a field outlives the dialog. */
  reveal(inClear: Partial<T>): void
  /**
   * Hands `write` the changed fields, and the item as `read` finds it now. It fails instead, once, if somebody else has
   * changed one of the same fields. A new item has no `read`.
   */
  save<Now extends T>(
    read: (() => Promise<Now | undefined>) | undefined,
    write: (changed: Partial<T>, now?: Now) => Promise<unknown>,
  ): Promise<void>
}

function pick<T extends object>(from: Partial<T>, keys: (keyof T)[]): Partial<T> {
  return Object.fromEntries(keys.map((key) => [key, from[key]])) as Partial<T>
}

export function useDraft<T extends object>(key: string, initial: T): Draft<T> {
  const kept: Edits<T> = drafts.get(key) ?? { changes: {}, base: {} }
  const edits = useRef(kept)
  const [isRestored, setRestored] = useState(() => drafts.has(key))
  const [inClear, setInClear] = useState<Partial<T>>({})
  const [changes, setChanges] = useState(kept.changes)
  const changedKeys = (): (keyof T)[] => Object.keys(edits.current.changes) as (keyof T)[]

  function keep(next: Edits<T>): void {
    edits.current = next
    setChanges(next.changes)
    const harmless = changedKeys().filter((field) => !(field in inClear))
    if (harmless.length === 0) drafts.delete(key)
    else drafts.set(key, { changes: pick(next.changes, harmless), base: next.base } as Edits<never>)
  }

  function discard(): void {
    keep({ changes: {}, base: {} })
    setRestored(false)
  }

  return {
    value: { ...initial, ...inClear, ...changes },
    isRestored,
    discard,
    update: (change) =>
      keep({
        changes: { ...edits.current.changes, ...change },
        base: { ...pick(initial, Object.keys(change) as (keyof T)[]), ...edits.current.base },
      }),
    reveal: (all) =>
      setInClear(
        pick(
          all,
          (Object.keys(all) as (keyof T)[]).filter((it) => !isSame(all[it], initial[it])),
        ),
      ),
    async save(read, write) {
      const now = await read?.().catch((error: ApiError) => {
        if (!error.code.endsWith('.missing')) throw error
        return undefined
      })
      if (read && !now) throw new ApiError('draft.gone', strings.now('gone'))
      const { changes: mine, base } = edits.current
      const edited = changedKeys().filter((field) => !isSame(mine[field], base[field]))
      const clashes = edited.filter(
        (field) => now && !isSame(now[field], base[field]) && !isSame(now[field], mine[field]),
      )
      if (now && clashes.length > 0) {
        keep({ changes: mine, base: { ...base, ...pick<T>(now, clashes) } })
        const theirs = clashes.map((field) =>
          typeof now[field] === 'string' ? now[field] : JSON.stringify(now[field]),
        )
        throw new ApiError('draft.conflict', strings.now('conflict', { theirs: theirs.join('\n').slice(0, 2000) }))
      }
      await write(pick(mine, edited), now)
      discard()
    },
  }
}
