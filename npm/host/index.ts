// The plugin's entry. It only wires: nothing here may throw, as that would stop the host from booting.
import { watchChanges } from './changes.ts'
import type { Context } from './compat/types.ts'
import { Config, type PluginConfig } from './config.ts'
import { followConversations } from './conversation/follow.ts'
import { Core } from './core.ts'
import { serveApi } from './http/route.ts'
import { Pool } from './mcp/pool.ts'
import { addConsentTask } from './tasks/consent.ts'
import { addSubagentTask } from './tasks/subagent.ts'

export { Config }
export const name = 'dsh-toolroom'
export const inject = []

export function apply(ctx: Context, config: PluginConfig): void {
  const core = new Core()
  ctx.effect(() => () => core.close())
  ctx.inject(['webServer', 'connection'], (web) => serveApi(web, core, config))
  if (!core.isLoaded) return

  const changes = watchChanges(ctx, core)
  ctx.inject(['tools', 'systemPrompt', 'agents'], (host) =>
    core.contain('start-up', async () => {
      const pool = new Pool(host, core, changes)
      const conversations = await followConversations(host, core, pool)
      addConsentTask(host, core)
      addSubagentTask(host, core, conversations)
    }),
  )
}
