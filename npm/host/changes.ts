// Notices every commit on this home, whichever process made it, and tells the open pages.
import { existsSync, type FSWatcher, mkdirSync, watch } from 'node:fs'
import { basename, dirname } from 'node:path'
import { tellPages } from './compat/pages.ts'
import type { Context } from './compat/types.ts'
import type { Core } from './core.ts'

/** Host pages reload their settings on the event that we borrow, so a burst is sent as one. */
const COALESCE_MS = 80

export interface Changes {
  /** Has the pages refresh for something that is not in the store, such as a server's status. */
  announce(): void
  /**
   * Calls back shortly after each burst of commits. All that come while the listener is at work count as one more.
   * It must not reject. Returns a function that stops it.
   */
  onCommit(listener: () => Promise<unknown>): () => void
}

export function watchChanges(ctx: Context, core: Core): Changes {
  const listeners = new Set<() => void>()
  let timer: NodeJS.Timeout | undefined
  let revision = 0
  let committed = false

  function flush(): void {
    timer = undefined
    void core.contain('a refresh', () => {
      tellPages(ctx, 'dsh-toolroom', ++revision)
      if (committed) for (const listener of listeners) listener()
    })
    committed = false
  }

  function announce(): void {
    timer ??= setTimeout(flush, COALESCE_MS).unref()
  }

  function noteCommit(): void {
    committed = true
    announce()
  }

  // The data folder may be replaced or deleted, which ends its watcher, so the folder around it is watched too.
  let inside: FSWatcher | undefined
  function watchInside(): void {
    inside?.close()
    inside = existsSync(core.dataDir) ? watchFor(core.dataDir, ['changed', 'state.db'], noteCommit) : undefined
  }

  void core.contain('start-up', () =>
    ctx.effect(() => {
      mkdirSync(core.dataDir, { recursive: true, mode: 0o700 })
      watchInside()
      const around = watchFor(dirname(core.dataDir), [basename(core.dataDir)], () => {
        void core.contain('a refresh', watchInside)
        noteCommit()
      })
      return () => {
        for (const watcher of [around, inside]) watcher?.close()
        clearTimeout(timer)
      }
    }),
  )

  return {
    announce,
    onCommit(listener) {
      let [isDue, isBusy] = [false, false]
      async function call(): Promise<void> {
        isDue = true
        if (isBusy) return
        isBusy = true
        while (isDue && listeners.has(call)) {
          isDue = false
          await listener()
        }
        isBusy = false
      }
      listeners.add(call)
      return () => void listeners.delete(call)
    },
  }
}

/** Calls back when one of some entries comes or goes, and when the marker of commits is written. */
function watchFor(dir: string, names: string[], listener: () => void): FSWatcher {
  const watcher = watch(dir, { persistent: false }, (event, name) => {
    if (name && names.includes(name) && (event === 'rename' || name === 'changed')) listener()
  })
  return watcher.on('error', () => watcher.close())
}
