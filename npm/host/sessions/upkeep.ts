// When the core gets to finish deferred deletions and to apply the retention. There is no timer.
import type { Context } from '../compat/types.ts'
import type { Core } from '../core.ts'
import { inBackground } from './background.ts'

const HOUR_MS = 60 * 60 * 1000

/** Returns a function to call whenever conversations are used. */
export function scheduleUpkeep(ctx: Context, core: Core): () => void {
  const runner = (onlyIfDue: boolean): (() => void) =>
    inBackground(ctx, core, 'deleting conversations', async () => {
      await core.call('session.upkeep', { onlyIfDue })
      if (!onlyIfDue) await core.call('conversation.sweep', {})
    })
  const [run, runIfDue] = [runner(false), runner(true)]

  let lastRun = -Infinity
  function onUse(): void {
    if (Date.now() - lastRun < HOUR_MS) return
    lastRun = Date.now()
    run()
  }

  ctx.inject(['workspaceRegistry'], (host) => {
    let archived = host.get('workspaceRegistry')?.archivedSessionIds.length
    host.on('domain/changed', ({ domain, value }) => {
      const count = domain === 'workspace' ? value?.archivedSessionIds?.length : undefined
      if (count === undefined || count === archived) return
      archived = count
      run()
    })
    host.on('agent/created', () => void (archived && onUse()))
    host.on('session/disposed', runIfDue)
    runIfDue()
  })
  return onUse
}
