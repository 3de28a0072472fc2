// One agent's share of the MCP servers: ours are added to its scope, and the host's are hidden from it.
import type { WantedServer } from '../../../index.d.ts'
import { RESOURCE_TOOLS, setInstructions, setResourceServers, sharedResourceServers } from '../compat/mcp-resources.ts'
import type { Agent, Context, ToolDecision, ToolExecution } from '../compat/types.ts'
import type { Kit } from '../conversation/equipment.ts'
import { type Core, describe } from '../core.ts'
import type { Offer } from './offers.ts'
import type { Pool } from './pool.ts'

export class AgentServers {
  readonly #agent: Agent
  readonly #ctx: Context
  readonly #core: Core
  readonly #pool: Pool
  #offers = new Map<string, Offer>()
  /** The tools that may ask before they run. */
  #asking = new Set<string>()
  /** Servers that the host runs for everybody, and that this agent must not reach. */
  #hidden = new Set<string>()

  constructor(agent: Agent, ctx: Context, core: Core, pool: Pool) {
    this.#agent = agent
    this.#ctx = ctx
    this.#core = core
    this.#pool = pool
    pool.sessions.add(agent.id)
    ctx.tools.guard(({ name, arguments: args }) => {
      const { server } = (args ?? {}) as { server: string }
      const isRefused = RESOURCE_TOOLS.includes(name) && this.#hidden.has(server)
      return isRefused ? `${server} is off in this conversation.` : undefined
    })
    // First in line, so that no other plugin's yes can stand in for the user's.
    ctx.on(
      'tools/pre-execute',
      async (exec, next) => {
        const decision = await next()
        const asks = exec.agent === agent && decision.kind !== 'deny' && this.#asking.has(exec.name)
        return (asks && (await this.#refusal(exec))) || decision
      },
      { prepend: true },
    )
  }

  /** Starts what is not running. It tells whether it had to wait, in which case the plan is out of date. */
  async ready(servers: WantedServer[]): Promise<boolean> {
    if (this.areReady(servers)) return false
    const keys = servers.filter(({ isReady }) => !isReady).map(({ key }) => key)
    if (keys.length > 0) await this.#core.call('mcp.start', { keys })
    this.#pool.rows.refresh()
    await this.#pool.reports.pending
    return true
  }

  /** As `ready`, but it only tells whether there is nothing to wait for. */
  areReady(servers: WantedServer[]): boolean {
    this.#pool.rows.refresh()
    return servers.every(({ isReady }) => isReady) && this.#pool.reports.pending === undefined
  }

  /** Fetches what `equip` will register. */
  async load(servers: WantedServer[]): Promise<void> {
    const ours = servers.filter(({ isHosted, inReach, revision }) => !isHosted && inReach && revision > 0)
    const loaded = ours.map(async (server) => [server.key.name, await this.#pool.offers.of(server)] as const)
    this.#offers = new Map(await Promise.all(loaded))
  }

  equip(servers: WantedServer[], kit: Kit): void {
    const hosted = servers.filter(({ isHosted }) => isHosted)
    for (const server of servers) if (!server.isHosted) this.#offer(server, kit)
    this.#asking = new Set(servers.flatMap(({ asking }) => asking))
    this.#hidden = new Set(hosted.filter(({ inReach }) => !inReach).map(({ key }) => key.name))
    if (this.#hidden.size > 0 && this.#ctx.get('mcpResources')) this.#hideResources(servers, kit)
  }

  /** A share with none of the servers that the host runs. */
  none(): WantedServer[] {
    const nothing = { isHosted: true, isReady: true, revision: 0, asking: [], tools: [], inReach: false }
    return this.#pool.rows.names.map((name) => ({ key: { name }, ...nothing }))
  }

  dispose(): void {
    this.#pool.sessions.delete(this.#agent.id)
    this.#pool.rows.noteSeen(this.#agent.id, [])
  }

  /** Any failure to ask is a refusal too. */
  async #refusal(exec: ToolExecution): Promise<ToolDecision | undefined> {
    const call = { session: this.#agent.id, tool: exec.name, arguments: (exec.arguments ?? {}) as never }
    try {
      await this.#core.call('mcp.approve', call, { exec: { ...exec, agent: this.#rootOf(this.#agent) } })
      return undefined
    } catch (cause) {
      return { kind: 'deny', reason: describe(cause) }
    }
  }

  /** The user is in the conversation that a subagent descends from. */
  #rootOf(agent: Agent): Agent {
    const { origin, parentSession } = agent.session.header
    const parent = origin === 'subagent' && parentSession ? this.#ctx.agents.get(parentSession) : undefined
    return parent ? this.#rootOf(parent) : agent
  }

  #offer({ key: { name }, tools: shown }: WantedServer, { wish }: Kit): void {
    const [ctx, offer] = [this.#ctx, this.#offers.get(name)]
    if (!offer) return
    const { tools, instructions, resources } = offer
    for (const tool of shown) wish(`tool:${tool}`, tools.get(tool), () => ctx.tools.register(tools.get(tool)!))
    const registry = ctx.get('mcpResources')
    if (!registry) return
    wish(`instructions:${name}`, instructions, () => setInstructions(ctx, name, instructions))
    wish(`resources:${name}`, resources, () => registry.register(name, resources))
  }

  #hideResources(servers: WantedServer[], { wish, deny }: Kit): void {
    const ctx = this.#ctx
    for (const name of this.#hidden) wish(`instructions:${name}`, 'hidden', () => setInstructions(ctx, name, ''))
    const inReach = servers.filter((server) => server.inReach).map(({ key }) => key.name)
    const names = [...new Set([...inReach, ...sharedResourceServers(ctx)])].filter((name) => !this.#hidden.has(name))
    wish('resource-servers', JSON.stringify(names.sort()), () => setResourceServers(ctx, names))
    if (names.length === 0) deny(RESOURCE_TOOLS)
  }
}
