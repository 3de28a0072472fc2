// Tells the index which logs have grown, and runs it in the background when it asks.
import { dirname } from 'node:path'
import { listThroughHost, onSessionEvent, type SessionHeader } from '../compat/sessions.ts'
import type { Context } from '../compat/types.ts'
import type { Core } from '../core.ts'
import { inBackground } from './background.ts'

export function addActivityTasks(ctx: Context, core: Core, onUse: () => void): void {
  const touched = new Map<string, SessionHeader>()
  const titles = new Map<string, undefined>()
  onSessionEvent(ctx, (header) => touched.set(header.id, header))

  core.addTask('session.activity', async () => {
    onUse()
    const [sessions, persistence] = [ctx.get('sessions'), ctx.get('sessionPersistence')]
    const headers = [...touched.values()]
    touched.clear()
    // The host writes with a delay, and what was just said must be found.
    await Promise.allSettled(headers.flatMap(({ id }) => sessions?.get(id) ?? []).map((live) => sessions?.flush(live)))
    if (persistence && !persistence.locate) {
      for (const { id } of headers) titles.delete(id)
      return { touched: [], listed: await listThroughHost(ctx, titles) }
    }
    const paths = headers.flatMap((header) => persistence?.locate?.(header)?.path ?? [])
    return { root: persistence?.root, touched: paths.map((path) => dirname(path)) }
  })

  core.addTask(
    'session.indexLater',
    inBackground(ctx, core, 'indexing conversations', () => core.call('session.index', {})),
  )
}
