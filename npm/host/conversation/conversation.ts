// One live agent, kept in step with the core's plan for it.
import type { Plan, Role } from '../../../index.d.ts'
import type { Agent, Scope } from '../compat/types.ts'
import type { Core } from '../core.ts'
import type { Pool } from '../mcp/pool.ts'
import { Equipment } from './equipment.ts'
import { HiddenSkills } from './skills.ts'

export class Conversation {
  readonly equipment: Equipment
  readonly #skills: HiddenSkills
  readonly #agent: Agent
  readonly #scope: Scope
  readonly #core: Core
  readonly #pool: Pool
  readonly #role: Role | undefined
  readonly #isBlank: boolean
  #isRecorded = false
  #isDisposed = false
  #queue: Promise<unknown> = Promise.resolve()
  #assembledAt = 0

  constructor(agent: Agent, scope: Scope, core: Core, pool: Pool, role?: Role) {
    this.#agent = agent
    this.#scope = scope
    this.#core = core
    this.#pool = pool
    this.#role = role
    this.#isBlank = agent.session.deriveMessages().length === 0
    this.equipment = new Equipment(agent, scope.ctx, core)
    this.#skills = new HiddenSkills(scope.ctx)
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
      throw cause
    }
    const isStale = this.#assembledAt !== this.equipment.revision
    this.#assembledAt = this.equipment.revision
    return isStale
  }

  dispose(): Promise<void> {
    this.#isDisposed = true
    return this.#scope.dispose()
  }

  async #sync(): Promise<void> {
    if (!this.#isRecorded) await this.#record()
    let plan = await this.#plan()
    const starting = plan.servers.map((server) => this.#pool.want(server)).filter((mount) => !mount.isReady)
    if (starting.length > 0) {
      await Promise.all(starting.map((mount) => mount.ready))
      plan = await this.#plan()
    }
    if (this.#isDisposed) return
    this.equipment.apply(plan, (server) => this.#pool.want(server).offer)
    await this.#skills.set(plan.hiddenSkills)
  }

  #plan(): Promise<Plan> {
    return this.#core.call('conversation.plan', { session: this.#agent.id, hostTools: this.equipment.hostTools() })
  }

  async #record(): Promise<void> {
    const { cwd, parentSession: parent, origin } = this.#agent.session.header
    const facts = { cwd, parent, isSubagent: origin === 'subagent', isBlank: this.#isBlank, role: this.#role }
    await this.#core.call('conversation.open', { session: this.#agent.id, ...facts })
    this.#isRecorded = true
  }
}
