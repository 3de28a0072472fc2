// Keeps the host's cached list of an agent's skills true. Any invalidation makes the host read every skill folder
// again for every conversation, so there is one only when a list that it really holds has gone out of date.
import type { SkillOverrides, SkillViewer } from '../../../index.d.ts'
import type { Agent } from '../compat/types.ts'

/** What the host was told about one agent, or about one folder's conversations that are not live. */
export class SkillView {
  readonly viewer: SkillViewer
  /** The last answer. It stands in if the core fails, so that nothing that was off comes back on. */
  latest: SkillOverrides | undefined
  /** The print of the menu at the first answer. */
  firstMenu: string | undefined
  /** The fingerprints of the answers that the host may still have in its cache. */
  readonly cached = new Set<string>()
  readonly #invalidate: () => void
  #answering: Promise<unknown> | undefined

  constructor(viewer: SkillViewer, invalidate: () => void) {
    this.viewer = viewer
    this.#invalidate = invalidate
  }

  /** `asked` resolves to `undefined` if the core failed. */
  async answer(asked: Promise<SkillOverrides | undefined>): Promise<SkillOverrides | undefined> {
    const noted = asked.then((answer) => {
      this.latest = answer ?? this.latest
      this.cached.add(this.latest?.fingerprint ?? '')
      this.firstMenu ??= this.latest?.menu
    })
    const answering = (this.#answering = Promise.all([this.#answering, noted]).then(() => undefined))
    await answering
    if (this.#answering === answering) this.#answering = undefined
    return this.latest
  }

  /** Whether `confirm` would do nothing. */
  isCurrent(fingerprint: string): boolean {
    return this.#answering === undefined && !this.#holdsOther(fingerprint)
  }

  async confirm(fingerprint: string): Promise<void> {
    await this.#answering
    if (this.#holdsOther(fingerprint)) this.#invalidate()
  }

  #holdsOther(fingerprint: string): boolean {
    return this.cached.size > (this.cached.has(fingerprint) ? 1 : 0)
  }
}

export const agentViews = new WeakMap<Agent, SkillView>()
