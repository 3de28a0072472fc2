// Notices every commit on this home, whichever process made it, and tells the open pages.
import { mkdirSync, watch } from 'node:fs'
import type { Context } from './compat/types.ts'
import type { Core } from './core.ts'

/** Host pages reload their settings on the event that we borrow, so a burst is sent as one. */
const COALESCE_MS = 80

export interface Changes {
  /** Has the pages refresh for something that is not in the store, such as a server's status. */
  announce(): void
  /** Calls back shortly after each burst of commits. Returns a function that stops it. */
  onCommit(listener: () => void): () => void
}

export function watchChanges(ctx: Context, core: Core): Changes {
  const listeners = new Set<() => void>()
  let timer: NodeJS.Timeout | undefined
  let revision = 0
  let committed = false

  function flush(): void {
    timer = undefined
    void core.contain('a refresh', () => {
      ctx.emit('settings/document-updated', 'dsh-toolroom', ++revision)
      if (committed) for (const listener of listeners) listener()
    })
    committed = false
  }

  function announce(): void {
    timer ??= setTimeout(flush, COALESCE_MS).unref()
  }

  void core.contain('start-up', () =>
    ctx.effect(() => {
      mkdirSync(core.dataDir, { recursive: true, mode: 0o700 })
      const watcher = watch(core.dataDir, { persistent: false }, (_, file) => {
        if (file !== 'changed') return
        committed = true
        announce()
      })
      watcher.on('error', () => watcher.close())
      return () => {
        watcher.close()
        clearTimeout(timer)
      }
    }),
  )

  return {
    announce,
    onCommit(listener) {
      listeners.add(listener)
      return () => void listeners.delete(listener)
    },
  }
}
