// Tells the core which skills the host and its plugins provide, without making the host scan for our sake.
import type { SkillOverrides } from '../../../index.d.ts'
import type { Agent } from '../compat/types.ts'
import { presetOf } from '../conversation/preset.ts'
import type { Core } from '../core.ts'
import type { Layers } from './layers.ts'
import { type Lookup, PROVIDER, type SkillsContext } from './registry.ts'

/** The host's names for the folders that the core reads itself. */
const FOLDERS = new Set(['project-dsh', 'project-agents', 'user-dsh', 'user-agents'])

const pairOf = ({ session }: Agent, preset: string | undefined): string => JSON.stringify([preset, session.header.cwd])

export class Survey {
  readonly #ctx: SkillsContext
  readonly #core: Core
  readonly #layers: Layers
  #global: Promise<unknown> | undefined
  /** Pairs of preset and folder whose list has been reported since the host's skills last changed. */
  readonly #reported = new Set<string>()

  constructor(ctx: SkillsContext, core: Core, layers: Layers) {
    this.#ctx = ctx
    this.#core = core
    this.#layers = layers
  }

  forget(): void {
    this.#global = undefined
    this.#reported.clear()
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
    // A provider may answer by folder, so this report may have replaced what another folder's said.
    if (isNews) this.#reported.clear()
    this.#reported.add(pairOf(agent, preset))
    return isNews
  }

  covers(agent: Agent, preset: string | undefined): boolean {
    return this.#reported.has(pairOf(agent, preset))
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
    return this.#core.call('skill.report', { preset, skills, covered, complete })
  }
}
