// One live agent, kept in step with the core's plan for it.
import type { AgentFacts, Plan, Role, Step } from '../../../index.d.ts'
import { toolFormat } from '../compat/messages.ts'
import type { Agent, Scope } from '../compat/types.ts'
import type { Core } from '../core.ts'
import { AgentServers } from '../mcp/equip.ts'
import type { Pool } from '../mcp/pool.ts'
import { Equipment } from './equipment.ts'
import { confirmSkills } from './skills.ts'

declare module '../compat/types.ts' {
  interface Services {
    agentPresets: AgentPresets
  }
  interface AgentPresets {
    composedPreset(agentCtx: Context): string | undefined
  }
}

export class Conversation {
  readonly equipment: Equipment
  readonly #servers: AgentServers
  readonly #agent: Agent
  readonly #scope: Scope
  readonly #core: Core
  readonly #role: Role | undefined
  readonly #isBlank: boolean
  #recording: Promise<void> | undefined
  #isDisposed = false
  #queue: Promise<unknown> = Promise.resolve()
  #assembledAt = 0
  /** What the core was last told, what it last planned, and what the host was last made to match. */
  #told: AgentFacts | undefined
  #held: Step | undefined
  #applied: Plan | undefined

  constructor(agent: Agent, scope: Scope, core: Core, pool: Pool, role?: Role) {
    this.#agent = agent
    this.#scope = scope
    this.#core = core
    this.#role = role
    this.#isBlank = agent.session.deriveMessages().length === 0
    this.equipment = new Equipment(agent, scope.ctx, core)
    this.#servers = new AgentServers(agent, scope.ctx, pool)
  }

  /** Settles once the core knows this agent, without waiting for any server. A failure is tried again. */
  recorded(): Promise<void> {
    return (this.#recording ??= this.#record().catch((cause: unknown) => {
      this.#recording = undefined
      throw cause
    }))
  }

  /** Makes the host match the current plan. Calls run one after another. */
  sync(): Promise<void> {
    const synced = this.#queue.then(() => this.#sync())
    this.#queue = synced.catch(() => undefined)
    return synced
  }

  /** Syncs, and tells whether the agent's equipment differs from what its last request was assembled with. */
  async prepareRequest(): Promise<boolean> {
    try {
      await this.sync()
    } catch (cause) {
      // A persona's limits cannot be known without the core, so its agent gets nothing.
      if (this.#role) this.equipment.denyEverything()
      this.#applied = undefined
      throw cause
    }
    const isStale = this.#assembledAt !== this.equipment.revision
    this.#assembledAt = this.equipment.revision
    return isStale
  }

  async dispose(): Promise<void> {
    this.#isDisposed = true
    this.#servers.dispose()
    await this.#scope.dispose()
    await this.#core.call('conversation.close', { session: this.#agent.id })
  }

  async #sync(): Promise<void> {
    await this.recorded()
    let step = await this.#step()
    if (!this.#isDisposed && (await this.#servers.ready(step.plan.servers))) step = await this.#step()
    if (this.#isDisposed) return
    const { plan } = step
    if (plan !== this.#applied) this.equipment.apply(plan, (kit) => this.#servers.equip(plan.servers, kit))
    this.#applied = plan
    await confirmSkills(this.#agent, step.skills)
  }

  /** While nothing changes, neither the facts nor the plan cross over to the other side again. */
  async #step(): Promise<Step> {
    const session = this.#agent.id
    const agentPreset = this.#scope.ctx.get('agentPresets')?.composedPreset(this.#agent.ctx)
    const facts = { hostTools: this.equipment.hostTools(), agentPreset, toolFormat: toolFormat(this.#agent) }
    const isTold = this.#told?.hostTools === facts.hostTools && this.#told.agentPreset === agentPreset
    const held = isTold ? this.#held : undefined
    if (held && this.#core.check('conversation.hasPlan', { session, version: held.version })) return held
    const brief = isTold ? await this.#core.call('conversation.plan', { session }) : null
    this.#held = brief ?? (await this.#core.call('conversation.plan', { session, facts }))!
    this.#told = facts
    return this.#held
  }

  async #record(): Promise<void> {
    const { cwd, parentSession: parent, origin } = this.#agent.session.header
    const facts = { cwd, parent, isSubagent: origin === 'subagent', isBlank: this.#isBlank, role: this.#role }
    await this.#core.call('conversation.open', { session: this.#agent.id, ...facts })
  }
}
