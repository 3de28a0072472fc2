// The plugin's entry. It only wires: nothing here may throw, as that would stop the host from booting.
import { hasStoredData } from './addon.ts'
import { watchChanges } from './changes.ts'
import { wireCommands } from './commands/wire.ts'
import type { Context } from './compat/types.ts'
import { Config, type PluginConfig } from './config.ts'
import { followConversations } from './conversation/follow.ts'
import { Core } from './core.ts'
import { type OnCopies, runOneCopy } from './copies.ts'
import { serveApi, serveSwitchedOff } from './http/route.ts'
import { wireLearning } from './learning/wire.ts'
import { Pool } from './mcp/pool.ts'
import { wireBudget } from './budget/wire.ts'
import { wireMcp } from './mcp/wire.ts'
import { wirePersonas } from './personas/wire.ts'
import { wirePlugins } from './plugins/wire.ts'
import { wireSessions } from './sessions/wire.ts'
import { wireSkills } from './skills/wire.ts'

export { Config }
export const name = 'dsh-toolroom'
export const inject = []

const DOMAINS = [wireMcp, wireSkills, wirePersonas, wirePlugins, wireSessions, wireLearning, wireBudget, wireCommands]

export function apply(ctx: Context, config: PluginConfig): void {
  runOneCopy(ctx, (own, onCopies) => {
    if (config.enabled) start(own, config, onCopies)
    else own.inject(['webServer'], serveSwitchedOff)
  })
}

function start(ctx: Context, config: PluginConfig, onCopies: OnCopies): void {
  const core = new Core(config)
  ctx.effect(() => () => core.close())
  ctx.inject(['webServer', 'connection'], (web) => serveApi(web, core, config))
  // Without the addon nothing can be told, so a home that has our data is given nothing that may be off.
  if (!core.isLoaded && !hasStoredData(core.dataDir)) return

  const changes = watchChanges(ctx, core)
  onCopies((count) => void core.reply('host.copies', { count }, { actor: 'shim' }).then(changes.announce))
  ctx.inject(['tools', 'systemPrompt', 'agents'], (host) =>
    core.contain('start-up', async () => {
      const pool = new Pool(host, core, changes)
      const conversations = await followConversations(host, core, pool)
      const wiring = { ctx: host, core, changes, pool, conversations }
      if (core.isLoaded) await Promise.all(DOMAINS.map((wire) => core.contain('start-up', () => wire(wiring))))
    }),
  )
}
