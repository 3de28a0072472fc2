// The parts of the host's page that we use. Optional members differ by version.
import type { ComponentType } from 'react'

export type Dispose = () => unknown

export interface SessionRow {
  id: string
  cwd?: string
  title?: string
  /** It has had no message yet. */
  blank?: boolean
  retainedBy?: { mainView?: number }
}

export interface Sessions {
  current?: string
  byId: Record<string, SessionRow | undefined>
}

export interface Workspaces {
  items: { workspaceId: string; path: string; title: string; sessionIds: string[] }[]
}

/** What the host passes to a component in any slot. */
export interface SlotProps {
  /** Only in a conversation's slots. */
  sessionId?: string
  inputActions?: { setDraft(text: string): void }
  useInput?<T>(select: (input: { draft: string }) => T): T
  /** Only in Settings. */
  close?(): void
  /** Only in the sidebar: it is not collapsed. */
  wide?: boolean
  useSessions<T>(select: (sessions: Sessions) => T): T
  useWorkspaces<T>(select: (workspaces: Workspaces) => T): T
}

export interface ClientContext {
  effect(setUp: () => Dispose): Dispose
  inject(names: string[], use: (ctx: ClientContext) => void): unknown
  on(
    event: 'command/executed',
    listener: (session: string, name: string, result: { kind: string; text?: string }) => void,
  ): Dispose
  on(event: 'connection/reset', listener: () => void): Dispose
  get<Service>(name: string): Service | undefined
  slots: {
    inject(slot: string, register: () => Dispose): unknown
    register(options: object, component: ComponentType<SlotProps>): Dispose
  }
  locale: {
    register(namespace: string, dictionaries: Record<string, Record<string, string>>): Dispose
    bind(namespace: string): (key: string) => string
  }
  remote: { $on(event: string, listener: (...args: unknown[]) => unknown): Dispose }
}
