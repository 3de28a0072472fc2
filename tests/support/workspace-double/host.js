export const name = 'workspace-double'
export const inject = ['webServer', 'workspaceRegistry']

export function apply(ctx) {
  async function handler(_, res) {
    await ctx.workspaceRegistry.create(process.cwd())
    const items = ctx.workspaceRegistry.list().map(({ id, path, title, sessionIds, createdAt, updatedAt }) => {
      return { workspaceId: id, path, title, sessionIds, createdAt, updatedAt }
    })
    res.end(JSON.stringify(items))
  }
  ctx.effect(() => ctx.webServer.register({ kind: 'exact', path: '/workspace-double', handler }))
}
