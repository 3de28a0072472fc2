// One live agent, kept in step with the core's plan for it.
import type { AgentFacts, Plan, Role, Step } from '../../../index.d.ts'
import { RESOURCE_TOOLS } from '../compat/mcp-resources.ts'
import { toolFormat } from '../compat/messages.ts'
import { gateSteps } from '../compat/step.ts'
import { isServerTool } from '../compat/tools.ts'
import type { Agent, Scope, ToolExecution } from '../compat/types.ts'
import { type Core, describe, surely } from '../core.ts'
import { AgentServers } from '../mcp/equip.ts'
import type { Pool } from '../mcp/pool.ts'
import { Equipment } from './equipment.ts'
import { presetOf, readPreset } from '../compat/presets.ts'
import { agentViews } from './skills.ts'

export interface Birth {
  role?: Role
  /** The conversation that it was delegated by or forked from. */
  source?: Conversation
}

export class Conversation {
  readonly equipment: Equipment
  /** Its steps wait for `prepareRequest` before the host fixes their tools. */
  readonly isGated: boolean
  /** It has no MCP tool, skill or persona, because what is on cannot be told. */
  isHeldBack = false
  /** Something has been said in it. */
  hasBegun: boolean
  /** It is a persona's agent, or descends from one. */
  readonly #isLimited: boolean
  readonly #source: Conversation | undefined
  readonly #servers: AgentServers
  readonly #agent: Agent
  readonly #scope: Scope
  readonly #core: Core
  readonly #role: Role | undefined
  readonly #onNews: () => void
  readonly #isBlank: boolean
  #recording: Promise<void> | undefined
  #isDisposed = false
  #isStored = false
  #queue: Promise<unknown> = Promise.resolve()
  #syncing = 0
  #assembledAt = 0
  /** What the core was last told, what it last planned, and what the host was last made to match. */
  #told: AgentFacts | undefined
  #held: Step | undefined
  #applied: Plan | undefined

  constructor(agent: Agent, scope: Scope, core: Core, pool: Pool, { role, source }: Birth) {
    this.#agent = agent
    this.#scope = scope
    this.#core = core
    this.#role = role
    this.#onNews = () => pool.changes.announce()
    this.#source = source
    // One that is resumed may have been a persona's, which only the core would know.
    const [isSubagent, isBlank] = [
      agent.session.header.origin === 'subagent',
      agent.session.deriveMessages().length === 0,
    ]
    this.#isLimited = isSubagent && (role !== undefined || !source || source.#isLimited || !isBlank)
    this.#isBlank = isBlank
    this.hasBegun = !isBlank
    this.equipment = new Equipment(agent, scope.ctx, core, (tools) => pool.rows.noteSeen(agent.id, tools))
    this.#servers = new AgentServers(agent, scope.ctx, core, pool)
    scope.ctx.on('tools/pre-execute', async (exec, next) => {
      if (exec.agent === agent) await core.contain('the loading of a tool', () => this.#fetch(exec))
      return next()
    })
    const lift = gateSteps(agent, {
      before: () => (this.isPrepared() ? undefined : this.prepareRequest()),
      admit: (assembly) => this.equipment.withoutDenied(assembly),
    })
    if (lift) scope.ctx.effect(() => lift)
    this.isGated = lift !== undefined
  }

  /** The agent preset that its last request was prepared under. */
  get preset(): string | undefined {
    return this.#told?.agentPreset
  }

  get hasRole(): boolean {
    return this.#role !== undefined
  }

  /** Tells the core of the first thing that is said in it. */
  async begin(said: string): Promise<void> {
    this.hasBegun = true
    if (await this.#core.call('conversation.begin', { session: this.#agent.id, said })) this.#onNews()
  }

  /** Has the core note where its log is, which it has by the end of a turn. */
  async noteStored(): Promise<void> {
    if (this.#isStored || this.#agent.session.header.origin === 'subagent') return
    this.#isStored = true
    await this.#core.reply('conversation.sweep', { session: this.#agent.id }, { actor: 'shim' })
  }

  /** Settles once the core knows this agent, without waiting for any server. A failure is tried again. */
  recorded(): Promise<void> {
    return (this.#recording ??= this.#record().catch((cause: unknown) => {
      this.#recording = undefined
      throw cause
    }))
  }

  /** Makes the host match the current plan, or holds back if there is none. Calls run one after another. */
  sync(): Promise<void> {
    this.#syncing++
    const attempt = (): Promise<void> => this.#sync().catch((cause: unknown) => this.#holdBack(cause))
    const synced = this.#queue.then(attempt).finally(() => this.#syncing--)
    this.#queue = synced.catch(() => undefined)
    return synced
  }

  /** Whether `prepareRequest` would find nothing to do. It answers at once, so that the step is not held up. */
  isPrepared(): boolean {
    const [held, session] = [this.#held, this.#agent.id]
    if (this.#syncing > 0 || !held || held.plan !== this.#applied) return false
    return surely(
      () =>
        this.#assembledAt === this.equipment.revision &&
        this.#isTold(this.#facts()) &&
        this.#servers.areReady(held.plan.servers) &&
        agentViews.get(this.#agent)?.isCurrent(held.skills) !== false &&
        this.#core.check('conversation.hasPlan', { session, version: held.version }),
    )
  }

  /** Syncs, and tells whether the agent's equipment differs from what its last request was assembled with. */
  async prepareRequest(): Promise<boolean> {
    await this.#core.contain('the choice of tools', () => this.sync())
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

  /** The model has been told the names of what is on demand, and may call one without searching first. */
  async #fetch({ name: tool, arguments: args }: ToolExecution): Promise<void> {
    const mayWait = tool === 'skill' || (isServerTool(tool) && this.equipment.isRefused(tool))
    const call = { session: this.#agent.id, tool, arguments: (tool === 'skill' ? (args ?? {}) : {}) as never }
    if (this.#applied?.searchTool && mayWait && (await this.#core.call('onDemand.fetch', call))) await this.sync()
  }

  async #sync(): Promise<void> {
    await this.recorded()
    let step = await this.#step()
    if (!this.#isDisposed && (await this.#servers.ready(step.plan.servers))) step = await this.#step()
    const { plan } = step
    if (plan !== this.#applied) await this.#servers.load(plan.servers)
    if (this.#isDisposed) return
    if (plan !== this.#applied) this.equipment.apply(plan, (kit) => this.#servers.equip(plan.servers, kit))
    this.#applied = plan
    await agentViews.get(this.#agent)?.confirm(step.skills)
    if (this.isHeldBack) await this.#noteHeldBack(null)
  }

  /** Gives less, never more. A persona's limits cannot be known either, so its agent gets nothing. */
  async #holdBack(cause: unknown): Promise<void> {
    if (this.#isDisposed) return
    this.#applied = undefined
    const plan = { servers: this.#servers.none(), modelTools: [], searchTool: null, deniedTools: [], persona: null }
    const isRefused = (name: string): boolean => this.#isLimited || name === 'skill' || RESOURCE_TOOLS.includes(name)
    await this.#core.contain('the listing of tools', () => this.equipment.hostTools())
    this.equipment.apply(plan, (kit) => this.#servers.equip(plan.servers, kit), isRefused)
    await this.#noteHeldBack(describe(cause))
  }

  async #noteHeldBack(cause: string | null): Promise<void> {
    this.isHeldBack = cause !== null
    await this.#core.reply('health.holdBack', { session: this.#agent.id, cause }, { actor: 'shim' })
    this.#onNews()
  }

  /** While nothing changes, neither the facts nor the plan cross over to the other side again. */
  async #step(): Promise<Step> {
    const [session, facts] = [this.#agent.id, this.#facts()]
    const isTold = this.#isTold(facts)
    const held = isTold ? this.#held : undefined
    if (held && this.#core.check('conversation.hasPlan', { session, version: held.version })) return held
    const { agentPreset: preset } = facts
    if (preset && preset !== this.preset) {
      await this.#core.contain('the reading of an agent preset', () => this.#showPreset(preset))
    }
    const brief = isTold ? await this.#core.call('conversation.plan', { session }) : null
    this.#held = brief ?? (await this.#core.call('conversation.plan', { session, facts }))!
    this.#told = facts
    return this.#held
  }

  /** The core stays silent under one that suppresses context. */
  async #showPreset(id: string): Promise<void> {
    const yaml = await readPreset(this.#scope.ctx, id)
    if (yaml) await this.#core.call('injection.preset', { id, yaml })
  }

  #facts(): AgentFacts {
    const agentPreset = presetOf(this.#scope.ctx, this.#agent)
    return { hostTools: this.equipment.hostTools(), agentPreset, toolFormat: toolFormat(this.#agent) }
  }

  #isTold({ hostTools, agentPreset }: AgentFacts): boolean {
    return this.#told?.hostTools === hostTools && this.#told.agentPreset === agentPreset
  }

  async #record(): Promise<void> {
    await this.#source?.recorded()
    const { cwd, parentSession: parent, origin } = this.#agent.session.header
    const facts = { cwd, parent, isSubagent: origin === 'subagent', isBlank: this.#isBlank, role: this.#role }
    if (cwd && !facts.isSubagent) {
      // A project's files that cannot be followed now leave what the user agreed to in effect.
      await this.#core.reply('repository.follow', { layer: { workspace: cwd } }, { actor: 'shim' })
    }
    await this.#core.call('conversation.open', { session: this.#agent.id, ...facts })
  }
}
