// The core's tasks for writing an imported conversation through the host, a batch of events at a time.
import { dirname } from 'node:path'
import { createLog, type Draft, formatVersion, need } from '../compat/sessions.ts'
import type { Context } from '../compat/types.ts'
import type { Core } from '../core.ts'

export function addImportTasks(ctx: Context, core: Core): void {
  const drafts = new Map<string, Draft>()
  ctx.effect(() => () => Promise.allSettled([...drafts.values()].map((draft) => draft.close())))

  core.addTask('session.locate', async ({ header }) => {
    const path = need(ctx, 'sessionPersistence').locate?.(header)?.path
    if (!path) throw new Error('This DSH does not keep its conversations in JSONL files.')
    return { version: await formatVersion(ctx), dir: dirname(path) }
  })

  core.addTask('session.append', async ({ header, events }) => {
    const draft = drafts.get(header.id)
    if (draft) await draft.append(events)
    else drafts.set(header.id, await createLog(ctx, header, events))
  })

  core.addTask('session.close', async ({ id }) => {
    const draft = drafts.get(id)
    drafts.delete(id)
    await draft?.close()
  })
}
