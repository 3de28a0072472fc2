// What DSH 0.2.2 and later can say about a server's connection. Earlier hosts have only their log.
import type { ServerStatus } from '../../../index.d.ts'
import { CLIENT } from './mcp-client.ts'
import type { RowFiber } from './mcp-rows.ts'
import type { Context, Dispose } from './types.ts'

interface HostStatus {
  state: string
  reason?: string
  lastError?: string
}

interface StatusHandle {
  current(): HostStatus
  onChange(listener: () => void): Dispose
}

interface Manager {
  list(): { name: string; status: HostStatus }[]
}

export interface Connection {
  status: ServerStatus
  cause?: string
}

declare module './types.ts' {
  interface Services {
    mcpServers: Manager
    mcpManager: Manager
  }
  interface Events {
    'mcp-manager/status'(): void
  }
}

function connectionOf({ state, reason, lastError }: HostStatus): Connection {
  if (state === 'connected') return { status: 'running' }
  return state === 'connecting' ? { status: 'connecting' } : { status: 'failed', cause: lastError ?? reason ?? state }
}

/** The servers that the host's own MCP manager runs, by name. */
export function managedServers(ctx: Context): Map<string, Connection> {
  const listed = (ctx.get('mcpServers') ?? ctx.get('mcpManager'))?.list()
  const running = Array.isArray(listed) ? listed.filter(({ status }) => status.state !== 'disabled') : []
  return new Map(running.map(({ name, status }) => [name, connectionOf(status)]))
}

/** Follows the connections of rows. A client can wait for a sign-in without logging a word. */
export class RowConnections {
  readonly #ctx: Context
  readonly #onChange: () => void
  readonly #followed = new WeakSet<StatusHandle>()
  #isAsked = false
  #statusOf: ((owner: unknown, name: string) => StatusHandle | undefined) | undefined

  constructor(ctx: Context, onChange: () => void) {
    this.#ctx = ctx
    this.#onChange = onChange
  }

  of(fiber: RowFiber | undefined, name: string): Connection | undefined {
    if (!this.#isAsked) void this.#load()
    // It takes the row's context and its name in some versions, and its fiber in others.
    const handle = fiber && this.#statusOf?.(this.#statusOf.length > 1 ? fiber.ctx : fiber, name)
    if (handle && !this.#followed.has(handle)) {
      this.#followed.add(handle)
      this.#ctx.effect(() => handle.onChange(this.#onChange))
    }
    return handle && connectionOf(handle.current())
  }

  async #load(): Promise<void> {
    this.#isAsked = true
    const client = await this.#ctx.loader.import<{ connectionStatusOf?: never }>(CLIENT).catch(() => undefined)
    this.#statusOf = client?.connectionStatusOf
    if (this.#statusOf) this.#onChange()
  }
}
