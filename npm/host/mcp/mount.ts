// One server that Toolroom runs, from its start to its stop.
import type { MountKey } from '../../../index.d.ts'
import { describeTool, isUndelivered, mountClient, type Offer } from '../compat/mcp-client.ts'
import type { Context, Fiber, ToolDefinition } from '../compat/types.ts'
import type { Core } from '../core.ts'
import { Link } from './link.ts'
import { idOf, type Reports } from './reports.ts'

export interface MountHost {
  ctx: Context
  core: Core
  reports: Reports
  onIdle(mount: Mount): void
  /** Its connection is gone, and the client does not know. */
  onStale(mount: Mount): void
}

export class Mount {
  readonly key: MountKey
  readonly version: string
  readonly offer: Offer = { tools: new Map() }
  /** Settles when the server is up, has failed, or has had its one wait. It never rejects. */
  readonly ready: Promise<void>
  isReady = false
  /** The user started it, and no conversation has wanted it since. */
  isRequested = false
  readonly #host: MountHost
  readonly #link = new Link()
  readonly #waited = Promise.withResolvers<void>()
  readonly #wait: NodeJS.Timeout
  readonly #idle: NodeJS.Timeout
  #fiber: Fiber | undefined
  #isStopped = false

  constructor(host: MountHost, key: MountKey, version: string, predecessorGone?: Promise<unknown>) {
    this.#host = host
    this.key = key
    this.version = version
    this.#wait = setTimeout(this.#waited.resolve, host.core.rules.startWaitMs).unref()
    this.#idle = setTimeout(() => host.onIdle(this), host.core.rules.idleStopMs).unref()
    this.ready = this.#waited.promise.then(() => void (this.isReady = true))
    this.#report()
    void host.core
      .contain(`server ${key.name}`, () => this.#connect(predecessorGone))
      .then((isStarted) => {
        this.#link.settle(isStarted === true)
        this.#report()
        this.#endWait()
      })
  }

  /** Marks it as in use. */
  touch(): void {
    if (!this.#isStopped) this.#idle.refresh()
  }

  async stop(): Promise<void> {
    this.#link.status = 'stopped'
    this.#report()
    this.#isStopped = true
    clearTimeout(this.#idle)
    this.#endWait()
    await this.#host.core.contain(`server ${this.key.name}`, () => this.#fiber?.dispose())
  }

  async #connect(predecessorGone?: Promise<unknown>): Promise<boolean> {
    await predecessorGone
    const config = this.#isStopped ? null : await this.#host.core.call('mcp.config', this.key)
    if (!config || this.#isStopped) return false
    const { fiber } = await mountClient(this.#host.ctx, config, this.offer, {
      wrap: (tool) => this.#watched(tool),
      onChange: () => this.#report(),
      onNews: (news) => {
        if (this.#isStopped) return
        const isWorthDiagnosing = this.#link.hear(news)
        this.#report()
        if (isWorthDiagnosing) void this.#host.reports.diagnose(this.key)
      },
    })
    this.#fiber = fiber
    if (this.#isStopped) await fiber.dispose()
    // The host's words for an invalid configuration quote it, secrets included.
    const refused = (): boolean => !(this.#link.cause ??= 'its configuration is invalid')
    return fiber.then(() => true, refused)
  }

  #watched(tool: ToolDefinition): ToolDefinition {
    const execute: ToolDefinition['execute'] = (args, exec) =>
      tool.execute(args, exec).catch((cause: unknown) => {
        if (!this.#isStopped && isUndelivered(cause)) this.#host.onStale(this)
        throw cause
      })
    return { ...tool, execute }
  }

  #endWait(): void {
    clearTimeout(this.#wait)
    this.#waited.resolve()
  }

  #report(): void {
    if (this.#isStopped) return
    const { key, version, offer } = this
    this.#host.reports.send(idOf(key), () => {
      const { status, cause } = this.#link
      const tools = [...offer.tools.values()].map((tool) => describeTool(key.name, tool))
      const { text = '' } = offer.instructions ?? {}
      const instructions = typeof text === 'string' ? text : text()
      return this.#host.core.call('mcp.report', { key, version, status, cause, tools, instructions })
    })
  }
}
