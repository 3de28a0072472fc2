// Tells the core which skills the host and its plugins provide, without making the host scan for our sake.
import type { SkillOverrides } from '../../../index.d.ts'
import type { Agent } from '../compat/types.ts'
import { presetOf } from '../compat/presets.ts'
import type { Core } from '../core.ts'
import type { Layers } from './layers.ts'
import { FOLDERS, isAgent, type Lookup, PROVIDER, type SkillsContext } from '../compat/skills.ts'

export class Survey {
  readonly #ctx: SkillsContext
  readonly #core: Core
  readonly #layers: Layers
  #global: Promise<unknown> | undefined
  /** For each agent, its preset when its list was reported, if that was since the host's skills last changed. */
  #reported = new WeakMap<Agent, string | undefined>()
  /** The names that others gave each agent, as last seen. */
  readonly #given = new WeakMap<Agent, string[]>()

  constructor(ctx: SkillsContext, core: Core, layers: Layers) {
    this.#ctx = ctx
    this.#core = core
    this.#layers = layers
  }

  forget(): void {
    this.#global = undefined
    this.#reported = new WeakMap()
  }

  /** Where there are presets the host's folders are in those, so listing the global layer reads no file. */
  async ofGlobalLayer(): Promise<void> {
    if (!this.#ctx.get('agentPresets')) return
    const report = (): Promise<boolean> => this.#report({ scope: this.#layers.bareGlobal }, undefined, () => undefined)
    await (this.#global ??= this.#core.contain('the listing of skills', report))
  }

  /** Uses the very list that the host makes for the agent, which it caches. Resolves to whether there was news. */
  async ofAgent(agent: Agent, ours: () => SkillOverrides | undefined): Promise<boolean> {
    const [preset, { cwd }] = [presetOf(this.#ctx, agent), agent.session.header]
    if (this.covers(agent, preset)) return false
    const isNews = await this.#report({ cwd, scope: agent }, preset, ours)
    this.#reported.set(agent, preset)
    return isNews
  }

  covers(agent: Agent, preset: string | undefined): boolean {
    return this.#reported.has(agent) && this.#reported.get(agent) === preset
  }

  givenTo(agent: Agent): string[] {
    return this.#given.get(agent) ?? []
  }

  async #report(lookup: Lookup, preset: string | undefined, ours: () => SkillOverrides | undefined): Promise<boolean> {
    const { skills: all, complete } = await this.#ctx.skills.snapshot(lookup)
    const skills = all
      .filter(({ provider, source }) => provider !== PROVIDER && !FOLDERS.has(source))
      .map(({ name, description, whenToUse, source, provider, invocation }) => {
        return { name, description, whenToUse, source, provider, ...invocation }
      })
    const { hidden = [], served = [] } = ours() ?? {}
    const covered = [...hidden, ...served.map(({ name }) => name)]
    const agent = isAgent(lookup.scope) ? lookup.scope : undefined
    if (agent)
      this.#given.set(
        agent,
        skills.map(({ name }) => name),
      )
    return this.#core.call('skill.report', { preset, session: agent?.id, skills, covered, complete })
  }
}
