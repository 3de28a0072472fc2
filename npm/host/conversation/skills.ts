// Hides skills from one agent by shadowing each, in its scope, with one that nobody can invoke.
import type { Context } from '../compat/types.ts'

interface SkillsContext extends Context {
  skills: { registerProvider(create: (control: { invalidate(): void }) => object): unknown }
}

export class HiddenSkills {
  readonly #ctx: Context
  #names: string[] = []
  #control: { invalidate(): void } | undefined

  constructor(ctx: Context) {
    this.#ctx = ctx
  }

  /** The host rescans every root after a registration or an invalidation, so only a real change causes one. */
  async set(names: string[]): Promise<void> {
    if (names.join() === this.#names.join()) return
    this.#names = names
    if (this.#control) return this.#control.invalidate()
    await this.#ctx.inject(['skills'], (ctx) => {
      ;(ctx as SkillsContext).skills.registerProvider((control) => {
        this.#control = control
        return { name: 'toolroom', list: async () => this.#names.map(shadow), get: async () => undefined }
      })
    })
  }
}

function shadow(name: string): object {
  const invocation = { modelInvocable: false, userInvocable: false }
  return { name, description: 'Off', source: 'toolroom', provider: 'toolroom', rank: 1, locator: name, invocation }
}
