// The servers of this host: those that the core runs for it, and those that it runs itself.
import type { Changes } from '../changes.ts'
import type { Context } from '../compat/types.ts'
import type { Core } from '../core.ts'
import { HostRows } from './host-rows.ts'
import { Offers } from './offers.ts'
import { Reports } from './reports.ts'

export class Pool {
  /** The ids of the live agents. */
  readonly sessions = new Set<string>()
  readonly changes: Changes
  readonly reports: Reports
  readonly rows: HostRows
  readonly offers: Offers
  readonly #core: Core
  /** How many servers have been started since the core last had none. */
  #starts = 0
  #isWatching = false
  #isDisposed = false

  constructor(ctx: Context, core: Core, changes: Changes) {
    this.changes = changes
    this.#core = core
    this.reports = new Reports(core, changes)
    this.rows = new HostRows(ctx, core, this.reports)
    this.offers = new Offers(ctx, core)
    core.addTask('mcp.watchLater', () => {
      this.#starts++
      if (!this.#isWatching) void core.contain('the watching of servers', () => this.#watch())
    })
    ctx.effect(() => {
      const stopListening = changes.onCommit(() => core.contain('a review of the servers', () => this.#review()))
      return () => {
        this.#isDisposed = true
        stopListening()
        this.reports.close()
      }
    })
  }

  /** Keeps the pages up to date for as long as a server is at work. */
  async #watch(): Promise<void> {
    this.#isWatching = true
    try {
      for (let seen = 0, isOver = false; !isOver && !this.#isDisposed;) {
        const starts = this.#starts
        const news = await this.#core.call('mcp.watch', { seen })
        if (!this.#isDisposed) this.changes.announce()
        seen = news.seen
        isOver = news.isIdle && starts === this.#starts
      }
    } finally {
      this.#isWatching = false
      this.offers.forget()
    }
  }

  async #review(): Promise<void> {
    const starts = this.#starts
    if (starts === 0) return
    const isAnyLeft = await this.#core.call('mcp.review', { sessions: [...this.sessions] })
    if (!isAnyLeft && starts === this.#starts) this.#starts = 0
  }
}
