// One process per server, shared by the conversations that want it.
import type { ServerStatus, WantedServer } from '../../../index.d.ts'
import type { Changes } from '../changes.ts'
import { mountClient, type Offer } from '../compat/mcp-client.ts'
import type { Context, Fiber } from '../compat/types.ts'
import type { Core } from '../core.ts'

const START_WAIT_MS = 10_000
const IDLE_STOP_MS = 30 * 60_000

export interface Mount {
  version: string
  offer: Offer
  /** Settles when the server is up, has failed, or has had its one wait. It never rejects. */
  ready: Promise<unknown>
  isReady: boolean
  /** Marks it as in use. */
  touch(): void
  stop(): Promise<void>
}

export class Pool {
  readonly #mounts = new Map<string, Mount>()
  readonly #ctx: Context
  readonly #core: Core
  readonly #changes: Changes

  constructor(ctx: Context, core: Core, changes: Changes) {
    this.#ctx = ctx
    this.#core = core
    this.#changes = changes
    ctx.effect(() => () => Promise.all([...this.#mounts.values()].map((mount) => mount.stop())))
  }

  /** The running mount of a server, started or replaced as needed. */
  want({ name, version }: WantedServer): Mount {
    let mount = this.#mounts.get(name)
    if (mount?.version !== version) {
      mount = this.#start(name, version, mount?.stop())
      this.#mounts.set(name, mount)
    }
    mount.touch()
    return mount
  }

  #start(name: string, version: string, predecessorGone?: Promise<void>): Mount {
    const offer: Offer = { tools: new Map() }
    let phase: 'connecting' | 'settled' | 'stopped' = 'connecting'
    let fiber: Fiber | undefined
    let reports: Promise<unknown> = Promise.resolve()
    let isReportDue = false

    const report = (): Promise<unknown> => {
      if (isReportDue) return reports
      isReportDue = true
      return (reports = reports.then(async () => {
        isReportDue = false
        if ((this.#mounts.get(name) ?? mount) !== mount) return
        const tools = [...offer.tools.keys()]
        const status: ServerStatus = phase !== 'settled' ? phase : tools.length > 0 ? 'running' : 'failed'
        await this.#core.contain(`server ${name}`, () => this.#core.call('mcp.report', { name, status, tools }))
        this.#changes.announce()
      }))
    }

    const connected = this.#core
      .contain(`server ${name}`, async () => {
        await predecessorGone
        await report()
        const config = await this.#core.call('mcp.config', { name })
        if (phase === 'stopped') return
        ;({ fiber } = await mountClient(this.#ctx, config, offer, () => void report()))
        // The client's own error may quote the configuration, secrets included.
        await fiber.then(undefined, () => undefined)
      })
      .then(() => {
        if (phase === 'connecting') phase = 'settled'
        return report()
      })

    const idle = setTimeout(() => void mount.stop(), IDLE_STOP_MS).unref()
    const waited = Promise.withResolvers<void>()
    const wait = setTimeout(waited.resolve, START_WAIT_MS).unref()
    const mount: Mount = {
      version,
      offer,
      isReady: false,
      ready: Promise.race([connected, waited.promise]).then(() => (mount.isReady = true)),
      touch: () => idle.refresh(),
      stop: async () => {
        phase = 'stopped'
        clearTimeout(idle)
        clearTimeout(wait)
        waited.resolve()
        if (this.#mounts.get(name) === mount) this.#mounts.delete(name)
        await this.#core.contain(`server ${name}`, () => fiber?.dispose())
        await report()
      },
    }
    return mount
  }
}
