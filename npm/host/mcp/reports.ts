// Tells the core about the servers that the host runs, in order, and a burst as one.
import type { Changes } from '../changes.ts'
import type { Core } from '../core.ts'

export class Reports {
  /** Settles when the core knows all that has been sent so far. Absent if it already does. */
  pending: Promise<void> | undefined
  readonly #due = new Map<string, () => Promise<unknown>>()
  readonly #core: Core
  readonly #changes: Changes
  #isClosed = false

  constructor(core: Core, changes: Changes) {
    this.#core = core
    this.#changes = changes
  }

  /** `tell` runs a moment later, unless another for the same subject has taken its place. */
  send(subject: string, tell: () => Promise<unknown>): void {
    if (this.#isClosed) return
    this.#due.set(subject, tell)
    this.pending ??= Promise.resolve().then(() => this.#drain())
  }

  /** Has the core look for the cause of a failure. It tells whether the core's own handshake succeeded. */
  async diagnose(name: string): Promise<boolean> {
    await this.pending
    if (this.#isClosed) return false
    const reply = await this.#core.reply('mcp.diagnose', { name }, { actor: 'shim' })
    if (!this.#isClosed) this.#changes.announce()
    return reply.ok && reply.value === true
  }

  close(): void {
    this.#isClosed = true
    this.#due.clear()
  }

  async #drain(): Promise<void> {
    for (const [subject, tell] of this.#due) {
      this.#due.delete(subject)
      await this.#core.contain('a report on a server', tell)
    }
    this.pending = undefined
    if (!this.#isClosed) this.#changes.announce()
  }
}
