// The host's session services. 0.1 appends by id and cannot unarchive; 0.2 writes through a handle, which is a lock.
import type { ListedSession } from '../../../index.d.ts'
import type { Context, Services } from './types.ts'

export interface SessionHeader {
  id: string
  cwd?: string
  createdAt?: number
}

export interface LiveSession {
  id: string
  header: SessionHeader
}

/** A log that is being written. */
export interface Draft {
  append(events: unknown[]): Promise<void>
  close(): Promise<void>
}

interface Handle extends Draft {
  flush(): Promise<void>
}

interface Persistence {
  root?: string
  /** Absent where the host keeps its conversations in a database. */
  locate?(header: SessionHeader): { path: string } | undefined
  create(header: object): Promise<Handle | undefined>
  append?(id: string, events: unknown[]): Promise<void>
  open?(id: string, access: 'write'): Promise<Handle>
}

interface SessionQuery {
  listSessions(): Promise<{ header: SessionHeader & { parentSession?: string; origin?: string } }[]>
  readTitleSnapshots(ids: string[]): Promise<{ sessionId: string; value?: { title?: Title } }[]>
}

interface Title {
  title: string
  updatedAt?: number
}

interface Workspace {
  path: string
  title: string
  sessionIds: string[]
  attachSession(id: string): Promise<void>
  detachSession(id: string): Promise<void>
}

interface Registry {
  archivedSessionIds: string[]
  list(): Workspace[]
  create(path: string): Promise<Workspace>
  archiveSession(id: string): Promise<void>
  unarchiveSession?(id: string): Promise<void>
  enqueueOperation(work: () => Promise<void>): Promise<void>
  requireState(): { archivedSessionIds: string[] }
  setState(state: object): Promise<void>
}

declare module './types.ts' {
  interface Services {
    sessions: { get(id: string): LiveSession | undefined; flush(session: LiveSession): Promise<unknown> }
    sessionPersistence: Persistence
    sessionQuery: SessionQuery
    workspaceRegistry: Registry
    sessionProjectionCache: { coldSnapshot(...args: unknown[]): unknown; table?: { delete(id: string): unknown } }
  }
  interface Events {
    'session/disposed'(session: LiveSession): void
    'domain/changed'(change: { domain: string; table: string; value?: { archivedSessionIds?: string[] } }): void
  }
}

export function need<Name extends keyof Services>(ctx: Context, name: Name): Services[Name] {
  const service = ctx.get(name)
  if (!service) throw new Error(`This profile of DSH has no ${name}.`)
  return service
}

/** Lists conversations through the host. `titles` keeps those already read; take out any that may have changed. */
export async function listThroughHost(ctx: Context, titles: Map<string, Title | undefined>): Promise<ListedSession[]> {
  const query = need(ctx, 'sessionQuery')
  const headers = (await query.listSessions()).map(({ header }) => header)
  const unread = headers.map(({ id }) => id).filter((id) => !titles.has(id))
  for (const { sessionId, value } of await query.readTitleSnapshots(unread)) titles.set(sessionId, value?.title)
  const listed = headers.map(({ id, cwd, createdAt = 0, origin, parentSession }) => {
    const { title, updatedAt = createdAt } = titles.get(id) ?? {}
    return { id, cwd, title, createdAt, updatedAt, parent: origin === 'subagent' ? parentSession : undefined }
  })
  return listed.toSorted((a, b) => b.updatedAt - a.updatedAt)
}

export function onSessionEvent(ctx: Context, listener: (header: SessionHeader) => void): void {
  ctx.on('session/event', ({ header }) => listener(header as typeof header & SessionHeader))
}

export async function formatVersion(ctx: Context): Promise<number> {
  const module = await ctx.loader.import<{ SESSION_FORMAT_VERSION: number }>('@deepseek-ai/dsh-session')
  return module.SESSION_FORMAT_VERSION
}

export async function unarchive(ctx: Context, id: string): Promise<void> {
  const registry = need(ctx, 'workspaceRegistry')
  if (!registry.archivedSessionIds.includes(id)) return
  if (registry.unarchiveSession) return registry.unarchiveSession(id)
  await registry.enqueueOperation(() => {
    const state = registry.requireState()
    return registry.setState({ ...state, archivedSessionIds: state.archivedSessionIds.filter((other) => other !== id) })
  })
}

/** Starts a log with its first events. */
export async function createLog(ctx: Context, given: SessionHeader, events: unknown[]): Promise<Draft> {
  const persistence = need(ctx, 'sessionPersistence')
  const presets = ctx.get('agentPresets' as never) as { defaultId?: string } | undefined
  const header = {
    ...given,
    version: await formatVersion(ctx),
    delegationDepth: 0,
    ...(presets?.defaultId && { agentPreset: presets.defaultId }),
    ...(persistence.open && { isSeeded: false }),
  }
  const handle = await persistence.create(header)
  const draft: Draft = handle
    ? { append: (more) => handle.append(more), close: () => handle.flush().finally(() => handle.close()) }
    : { append: (more) => persistence.append!(header.id, more), close: async () => {} }
  await draft.append(events).catch(async (cause: unknown) => {
    await handle?.close()
    throw cause
  })
  // The sidebar takes the title of a closed conversation from this cache. It is filled now, while the log is short.
  const cache = ctx.get('sessionProjectionCache')
  const fill = async (): Promise<unknown> => cache?.coldSnapshot(...(handle ? [header, 0, events] : [header.id]))
  await fill().catch(() => {})
  return draft
}

/** Runs `work` while no host can open the conversation. It resolves to `false` if one has it open. */
export async function whileClosed(ctx: Context, id: string, work: () => Promise<void>): Promise<boolean> {
  let handle: Handle | undefined
  try {
    handle = await need(ctx, 'sessionPersistence').open?.(id, 'write')
  } catch (cause) {
    // A log that is damaged, missing or of an older format cannot be opened by anyone.
    if (cause instanceof Error && cause.name === 'SessionAlreadyOwnedError') return false
  }
  try {
    if (ctx.get('sessions')?.get(id)) return false
    await work()
    return true
  } finally {
    await handle?.close()
  }
}

/** Drops the host's cached title and figures of a conversation. */
export async function forgetProjections(ctx: Context, id: string): Promise<void> {
  await ctx.get('sessionProjectionCache')?.table?.delete(id)
}
