// One live agent, kept in step with the core's plan for it.
import type { AgentFacts, Plan, Role, Step } from '../../../index.d.ts'
import { toolFormat } from '../compat/messages.ts'
import type { Agent, Scope } from '../compat/types.ts'
import type { Core } from '../core.ts'
import { AgentServers } from '../mcp/equip.ts'
import type { Pool } from '../mcp/pool.ts'
import { Equipment } from './equipment.ts'
import { presetOf, showPreset } from './preset.ts'
import { agentViews } from './skills.ts'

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
  #syncing = 0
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

  /** The agent preset that its last request was prepared under. */
  get preset(): string | undefined {
    return this.#told?.agentPreset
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
    this.#syncing++
    const synced = this.#queue.then(() => this.#sync()).finally(() => this.#syncing--)
    this.#queue = synced.catch(() => undefined)
    return synced
  }

  /** Whether `prepareRequest` would find nothing to do. It answers at once, so that the step is not held up. */
  isPrepared(): boolean {
    const [held, session] = [this.#held, this.#agent.id]
    if (this.#syncing > 0 || !held || held.plan !== this.#applied) return false
    return (
      this.#assembledAt === this.equipment.revision &&
      this.#isTold(this.#facts()) &&
      this.#servers.areReady(held.plan.servers) &&
      agentViews.get(this.#agent)?.isCurrent(held.skills) !== false &&
      this.#core.check('conversation.hasPlan', { session, version: held.version })
    )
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
    await agentViews.get(this.#agent)?.confirm(step.skills)
  }

  /** While nothing changes, neither the facts nor the plan cross over to the other side again. */
  async #step(): Promise<Step> {
    const [session, facts] = [this.#agent.id, this.#facts()]
    const isTold = this.#isTold(facts)
    const held = isTold ? this.#held : undefined
    if (held && this.#core.check('conversation.hasPlan', { session, version: held.version })) return held
    const { agentPreset: preset } = facts
    if (preset && preset !== this.preset) {
      await this.#core.contain('the reading of an agent preset', () => showPreset(this.#scope.ctx, this.#core, preset))
    }
    const brief = isTold ? await this.#core.call('conversation.plan', { session }) : null
    this.#held = brief ?? (await this.#core.call('conversation.plan', { session, facts }))!
    this.#told = facts
    return this.#held
  }

  #facts(): AgentFacts {
    const agentPreset = presetOf(this.#scope.ctx, this.#agent)
    return { hostTools: this.equipment.hostTools(), agentPreset, toolFormat: toolFormat(this.#agent) }
  }

  #isTold({ hostTools, agentPreset }: AgentFacts): boolean {
    return this.#told?.hostTools === hostTools && this.#told.agentPreset === agentPreset
  }

  async #record(): Promise<void> {
    const { cwd, parentSession: parent, origin } = this.#agent.session.header
    const facts = { cwd, parent, isSubagent: origin === 'subagent', isBlank: this.#isBlank, role: this.#role }
    await this.#core.call('conversation.open', { session: this.#agent.id, ...facts })
  }
}
