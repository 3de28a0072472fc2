// Follows the servers that the host runs from its own rows or for another plugin, and tells the core how they are.
import { setTimeout as sleep } from 'node:timers/promises'
import type { HostRow } from '../../../index.d.ts'
import { stateOf } from '../compat/loader.ts'
import { CLIENT, describeTool, readNews } from '../compat/mcp-client.ts'
import * as host from '../compat/mcp-rows.ts'
import { type Connection, managedServers, RowConnections } from '../compat/mcp-status.ts'
import type { Context, ToolDefinition } from '../compat/types.ts'
import { isOurToolChange } from '../conversation/equipment.ts'
import type { Core } from '../core.ts'
import { HostedTools } from './hosted-tools.ts'
import { Link } from './link.ts'
import type { Reports } from './reports.ts'

/** The host announces every single tool that comes or goes. */
const COALESCE_MS = 100

interface Followed {
  link: Link
  /** We have heard its log from the start of its attempt, so silence means success. */
  isOverheard: boolean
  isProbed?: boolean
}

export class HostRows {
  readonly #ctx: Context
  readonly #core: Core
  readonly #reports: Reports
  readonly #followed = new WeakMap<host.LoadedRow, Followed>()
  readonly #hosted: HostedTools
  readonly #connections: RowConnections
  readonly #told = new Map<string, { state: string; tools: ToolDefinition[] }>()
  #running = new Map<string, host.LoadedRow>()
  /** Every server that the host runs, by a row or otherwise. */
  names: string[] = []
  #named = ''
  #tools = new Map<string, ToolDefinition[]>()
  #toldRows = '[]'
  #isStale = true
  #areToolsStale = true
  #isDisposed = false
  #timer: NodeJS.Timeout | undefined

  constructor(ctx: Context, core: Core, reports: Reports) {
    this.#ctx = ctx
    this.#core = core
    this.#reports = reports
    this.#hosted = new HostedTools(ctx)
    this.#connections = new RowConnections(ctx, () => this.#lookSoon())
    ctx.effect(() => () => {
      this.#isDisposed = true
      clearTimeout(this.#timer)
    })
    void core.contain('start-up', () => this.#listen())
  }

  /** Takes the servers' tools that an agent would have without us. */
  noteSeen(session: string, tools: ToolDefinition[]): void {
    if (!this.#hosted.note(session, tools)) return
    this.#areToolsStale = true
    this.#lookSoon()
  }

  /** Sends what has changed since the last look. */
  refresh(): void {
    if (!this.#isStale || this.#isDisposed) return
    this.#isStale = false
    void this.#core.contain("a look at the host's servers", () => this.#look())
  }

  async restart(server: string, waitMs: number): Promise<void> {
    const waited = new AbortController()
    const restarted = this.#running.get(server)?.fiber?.restart()
    const patience = sleep(waitMs, undefined, { signal: waited.signal, ref: false })
    await Promise.race([restarted, patience]).catch(() => undefined)
    waited.abort()
    await this.settle()
  }

  /** Resolves once the core knows the rows as they are now. */
  async settle(): Promise<void> {
    this.#isStale = this.#areToolsStale = true
    this.refresh()
    await this.#reports.pending
  }

  #listen(): void {
    const [ctx, name] = [this.#ctx, host.profileName(this.#ctx)]
    if (name) this.#reports.send('/profile', () => this.#core.call('patch.profile', { name }))
    ctx.on('tools/change', () => {
      if (isOurToolChange()) return
      this.#areToolsStale = true
      this.#lookSoon()
    })
    ctx.on('mcp-manager/status', () => this.#lookSoon())
    host.onRowChange(ctx, (starting) => {
      if (starting) this.#followed.set(starting, { link: new Link(), isOverheard: true })
      this.#lookSoon()
    })
    host.onLog(ctx, (line) => {
      const news = readNews(line)
      if (!news) return
      this.refresh()
      const row = this.#running.get(news.server)
      const isWorthDiagnosing = row && this.#follow(row).link.hear(news)
      this.#lookSoon()
      if (isWorthDiagnosing) void this.#reports.diagnose(news.server)
    })
    this.refresh()
  }

  #lookSoon(): void {
    this.#isStale = true
    if (this.#isDisposed) return
    this.#timer ??= setTimeout(() => {
      this.#timer = undefined
      this.refresh()
    }, COALESCE_MS).unref()
  }

  #follow(row: host.LoadedRow): Followed {
    const followed = this.#followed.get(row) ?? {
      link: new Link(),
      isOverheard: stateOf(row.fiber) !== 'running',
    }
    this.#followed.set(row, followed)
    return followed
  }

  #look(): void {
    const rows: HostRow[] = []
    this.#running = new Map()
    for (const row of host.loadedRows(this.#ctx).filter(({ options }) => options.name === CLIENT)) {
      const { id, config } = row.options
      const name = host.evaluate(this.#ctx, config?.['serverName'])
      if (typeof name !== 'string') continue
      rows.push({ id, name, disabled: row.disabled, config: config as never })
      if (row.disabled) this.#followed.delete(row)
      else if (!this.#running.has(name)) this.#running.set(name, row)
    }
    const managed = managedServers(this.#ctx)
    const named = [...this.#running.keys(), ...managed.keys()]
    if (this.#areToolsStale || String(named) !== this.#named) this.#tools = this.#hosted.byServer(named)
    this.#areToolsStale = false
    this.#named = String(named)
    this.names = [...new Set([...named, ...this.#tools.keys()])]
    const others = this.names.filter((name) => !this.#running.has(name))
    rows.push(...others.map((name) => ({ id: `~${name}`, name, disabled: false, config: null })))

    const json = JSON.stringify(rows)
    if (json !== this.#toldRows) {
      this.#toldRows = json
      this.#reports.send('/rows', () => this.#core.call('mcp.hostRows', { rows }))
    }
    for (const name of this.#told.keys()) if (!this.names.includes(name)) this.#told.delete(name)
    for (const [name, row] of this.#running) {
      this.#tell(name, this.#connections.of(row.fiber, name) ?? this.#overheard(name, row))
    }
    for (const name of others) this.#tell(name, managed.get(name) ?? { status: 'running' })
  }

  #overheard(name: string, row: host.LoadedRow): Connection {
    const [followed, tools] = [this.#follow(row), this.#tools.get(name) ?? []]
    const [{ link }, state] = [followed, stateOf(row.fiber)]
    if (state === 'failed') link.settle(false)
    if (state === 'running' && (followed.isOverheard || tools.length > 0)) link.settle(true)
    if (state === 'running' && link.status === 'connecting' && !followed.isProbed) {
      // It settled before we were loaded, and has no tools to show for it.
      followed.isProbed = true
      void this.#reports.diagnose(name).then((isUp) => {
        link.settle(isUp)
        this.#lookSoon()
      })
    }
    return link
  }

  #tell(name: string, { status, cause }: Connection): void {
    const [told, tools, state] = [this.#told.get(name), this.#tools.get(name) ?? [], `${status} ${cause}`]
    if (told?.state === state && told.tools.length === tools.length && told.tools.every((t, i) => t === tools[i]))
      return
    this.#told.set(name, { state, tools })
    const report = { name, status, cause, tools: tools.map((tool) => describeTool(name, tool)) }
    this.#reports.send(`/row/${name}`, () => this.#core.call('mcp.report', report))
  }
}
