// Where our provider sits. The nearest layer wins a name, and the host keeps its own folders in each agent preset's
// layer, so ours must be there too: one provider for each preset, which answers for every agent of it. One for each
// agent would make the host rescan for all the others whenever a conversation opened or closed.
import type { Agent, Scope } from '../compat/types.ts'
import {
  isAgent,
  type Lookup,
  PROVIDER,
  type Provider,
  type ScopeModule,
  type SkillsContext,
} from '../compat/skills.ts'

type Answers = Omit<Provider, 'name'>

export class Layers {
  readonly #ctx: SkillsContext
  readonly #scopes: ScopeModule
  /** For each preset that we have joined, a scope from which its skills are seen as they are without us. */
  readonly #bare = new WeakMap<object, object>()
  readonly #agents = new WeakMap<Agent, Scope>()
  readonly #bareScopes = new WeakSet<object>()
  /** The same for the global layer alone. */
  readonly bareGlobal = {}
  #answers: Answers | undefined
  #control: { invalidate(): void } | undefined
  /** The registry tells its listeners of a change at once, and they can see from this that it was ours. */
  isOurChange = false

  constructor(ctx: SkillsContext, scopes: ScopeModule) {
    this.#ctx = ctx
    this.#scopes = scopes
    this.#bareScopes.add(this.bareGlobal)
  }

  start(answers: Answers): void {
    this.#answers = answers
    this.#register(this.#ctx, undefined)
  }

  readonly invalidate = (): void => {
    this.isOurChange = true
    try {
      this.#control?.invalidate()
    } finally {
      this.isOurChange = false
    }
  }

  /** The key of the preset, which a headless host has not. */
  presetOf(scope: object | undefined): object | undefined {
    return this.#scopes.scopeChainOf(scope).find((key) => !isAgent(key) && !this.#bareScopes.has(key))
  }

  /** Makes sure that we answer for a scope. Returns the scope that sees the same skills without us. */
  join(scope: object | undefined): object {
    const preset = this.presetOf(scope)
    if (!preset) return this.bareGlobal
    if (!this.#bare.has(preset)) {
      const bare = {}
      this.#scopes.bindScopeParent(bare, preset)
      this.#bare.set(preset, bare)
      this.#bareScopes.add(bare)
      this.#register(this.#scopes.createScope(this.#ctx, preset).ctx as SkillsContext, preset)
    }
    return this.#bare.get(preset)!
  }

  /** A skill in an agent's own scope is nearer than any preset's, so only a provider in that scope can hide it. */
  joinAgent(agent: Agent, hidden: Provider['list']): void {
    if (this.#agents.has(agent)) return
    const scope = this.#scopes.createScope(this.#ctx, agent)
    this.#agents.set(agent, scope)
    ;(scope.ctx as SkillsContext).skills.registerProvider(() => ({
      name: PROVIDER,
      list: hidden,
      get: async () => undefined,
    }))
  }

  hasJoined(agent: Agent): boolean {
    return this.#agents.has(agent)
  }

  async leaveAgent(agent: Agent): Promise<void> {
    await this.#agents.get(agent)?.dispose()
  }

  #register(ctx: SkillsContext, preset: object | undefined): void {
    const { list, get } = this.#answers!
    const listIfNearest: Provider['list'] = async (lookup: Lookup) => {
      if (lookup.scope && this.#bareScopes.has(lookup.scope)) return []
      // The global provider hears of every list, and so of each preset. The host lists again after we join one.
      this.join(lookup.scope)
      return this.presetOf(lookup.scope) === preset ? list(lookup) : []
    }
    ctx.skills.registerProvider((control) => {
      this.#control ??= control
      return { name: PROVIDER, list: listIfNearest, get }
    })
  }
}
