// One agent's share of the MCP servers.
import type { WantedServer } from '../../../index.d.ts'
import type { Agent, Context } from '../compat/types.ts'
import type { Kit } from '../conversation/equipment.ts'
import type { Core } from '../core.ts'
import type { Pool } from './pool.ts'

export class AgentServers {
  readonly #ctx: Context
  readonly #pool: Pool

  constructor(_agent: Agent, ctx: Context, _core: Core, pool: Pool) {
    this.#ctx = ctx
    this.#pool = pool
  }

  /** Starts what is not running. It tells whether it had to wait, in which case the plan is out of date. */
  async ready(servers: WantedServer[]): Promise<boolean> {
    const starting = servers.map((server) => this.#pool.want(server)).filter((mount) => !mount.isReady)
    await Promise.all(starting.map((mount) => mount.ready))
    return starting.length > 0
  }

  equip(servers: WantedServer[], { wish }: Kit): void {
    const ctx = this.#ctx
    for (const server of servers) {
      const { tools, instructions, resources } = this.#pool.want(server).offer
      for (const name of server.tools) wish(`tool:${name}`, tools.get(name), () => ctx.tools.register(tools.get(name)!))
      wish(`instructions:${server.name}`, instructions, () => ctx.systemPrompt.section(instructions!))
      wish(
        `resources:${server.name}`,
        resources,
        () => ctx.get('mcpResources')?.register(server.name, resources!) ?? [],
      )
    }
  }

  dispose(): void {}
}
