// One agent's share of the MCP servers: ours are added to its scope, and the host's are hidden from it.
import type { WantedServer } from '../../../index.d.ts'
import type { Agent, Context, Dispose } from '../compat/types.ts'
import type { Kit } from '../conversation/equipment.ts'
import type { Pool } from './pool.ts'

export const RESOURCE_TOOLS = ['list_mcp_resources', 'list_mcp_resource_templates', 'read_mcp_resource']

export class AgentServers {
  readonly #agent: Agent
  readonly #ctx: Context
  readonly #pool: Pool
  /** Servers that the host runs for everybody, and that this agent must not reach. */
  #hidden = new Set<unknown>()

  constructor(agent: Agent, ctx: Context, pool: Pool) {
    this.#agent = agent
    this.#ctx = ctx
    this.#pool = pool
    pool.sessions.add(agent.id)
    ctx.tools.guard(({ name, arguments: args }) => {
      const { server } = (args ?? {}) as { server?: unknown }
      const isRefused = RESOURCE_TOOLS.includes(name) && this.#hidden.has(server)
      return isRefused ? `${String(server)} is off in this conversation.` : undefined
    })
  }

  /** Starts what is not running. It tells whether it had to wait, in which case the plan is out of date. */
  async ready(servers: WantedServer[]): Promise<boolean> {
    if (this.areReady(servers)) return false
    await Promise.all(this.#starting(servers))
    this.#pool.rows.refresh()
    await this.#pool.reports.pending
    return true
  }

  /** As `ready`, but it only tells whether there is nothing to wait for. */
  areReady(servers: WantedServer[]): boolean {
    const starting = this.#starting(servers)
    this.#pool.rows.refresh()
    return starting.length === 0 && this.#pool.reports.pending === undefined
  }

  equip(servers: WantedServer[], kit: Kit): void {
    const hosted = servers.filter(({ version }) => version === null)

    const ours = servers.filter((server) => server.version !== null && server.inReach)
    for (const server of ours) this.#offer(server, kit)
    this.#hidden = new Set(hosted.filter(({ inReach }) => !inReach).map(({ key }) => key.name))
    if (this.#hidden.size > 0 && this.#ctx.get('mcpResources')) this.#hideResources(servers, kit)
  }

  /** A share with none of the servers that the host runs. */
  none(): WantedServer[] {
    return this.#pool.rows.names.map((name) => ({ key: { name }, version: null, tools: [], inReach: false }))
  }

  dispose(): void {
    this.#pool.sessions.delete(this.#agent.id)
    this.#pool.rows.noteSeen(this.#agent.id, [])
  }

  #starting(servers: WantedServer[]): Promise<void>[] {
    const mounts = servers.map(({ key, version }) => (version === null ? undefined : this.#pool.want(key, version)))
    return mounts.flatMap((mount) => (mount && !mount.isReady ? [mount.ready] : []))
  }

  #offer({ key, tools: shown }: WantedServer, { wish }: Kit): void {
    const ctx = this.#ctx
    const { tools, instructions, resources } = this.#pool.get(key)?.offer ?? {}
    for (const name of shown) wish(`tool:${name}`, tools?.get(name), () => ctx.tools.register(tools!.get(name)!))
    wish(`instructions:${key.name}`, instructions, () => ctx.systemPrompt.section(instructions!))
    wish(`resources:${key.name}`, resources, () => ctx.get('mcpResources')?.register(key.name, resources!) ?? [])
  }

  /** On newer hosts a server is also in the system prompt, twice, and behind three shared tools. */
  #hideResources(servers: WantedServer[], { wish, deny }: Kit): void {
    const ctx = this.#ctx
    const shadow = (name: string, text: string): Dispose =>
      ctx.systemPrompt.section({ name, order: ctx.systemPrompt.getSectionOrder?.('MCP_SERVERS') ?? 0, text })
    for (const name of this.#hidden)
      wish(`instructions:${String(name)}`, 'hidden', () => shadow(`mcp:${String(name)}`, ''))

    // Other plugins may mount servers of their own, which stay in reach.
    const global = ctx.get('mcpResources')?.layers?.merge({} as Agent, (layer) => layer.servers)
    const inReach = servers.filter((server) => server.inReach).map(({ key }) => key.name)
    const names = [...new Set([...inReach, ...(global?.keys() ?? [])])].filter((name) => !this.#hidden.has(name))
    // Worded here, because servers are hidden even when the core is missing.
    const list = `## MCP resource servers\n\nThe resource tools take one of these as server: ${JSON.stringify(names.toSorted())}.`
    wish('resource-servers', list, () => shadow('mcp-resource-servers', names.length > 0 ? list : ''))
    if (names.length === 0) deny(RESOURCE_TOOLS)
  }
}
