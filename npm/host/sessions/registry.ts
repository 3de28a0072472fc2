// The core's tasks for the host's archive and workspaces.
import { rm } from 'node:fs/promises'
import { forgetProjections, need, unarchive, whileClosed } from '../compat/sessions.ts'
import { tellPages } from '../compat/pages.ts'
import type { Context } from '../compat/types.ts'
import type { Core } from '../core.ts'

const COALESCE_MS = 300

export function addRegistryTasks(ctx: Context, core: Core): void {
  // The host tells its pages only about conversations that it opens or closes itself.
  let timer: NodeJS.Timeout | undefined
  let revision = 0
  ctx.effect(() => () => clearTimeout(timer))
  function reloadSidebars(): void {
    clearTimeout(timer)
    const tell = (): void => tellPages(ctx, 'dsh-toolroom-sessions', ++revision)
    timer = setTimeout(() => void core.contain('a refresh', tell), COALESCE_MS).unref()
  }

  core.addTask('session.registry', ({ among }) => {
    const registry = ctx.get('workspaceRegistry')
    if (!registry) return null
    const wanted = among && new Set(among)
    return {
      archived: registry.archivedSessionIds.filter((id) => !wanted || wanted.has(id)),
      workspaces: registry.list().map(({ path, title }) => ({ path, title })),
    }
  })

  core.addTask('session.setArchived', ({ id, isArchived }) =>
    isArchived ? need(ctx, 'workspaceRegistry').archiveSession(id) : unarchive(ctx, id),
  )

  core.addTask('session.attach', async ({ workspace, ids }) => {
    const registered = await need(ctx, 'workspaceRegistry').create(workspace)
    for (const id of ids) await registered.attachSession(id)
    reloadSidebars()
  })

  core.addTask('session.isAnyOpen', ({ ids }) => ids.some((id) => ctx.get('sessions')?.get(id)))

  // The host has no way to delete. It stays archived until its folder is gone, so a failure never brings it back.
  core.addTask('session.remove', ({ id, dir }) =>
    whileClosed(ctx, id, async () => {
      await rm(dir, { recursive: true, force: true, maxRetries: 5 })
      const workspaces = need(ctx, 'workspaceRegistry').list()
      await workspaces.find(({ sessionIds }) => sessionIds.includes(id))?.detachSession(id)
      await unarchive(ctx, id)
      await forgetProjections(ctx, id)
      reloadSidebars()
    }),
  )
}
