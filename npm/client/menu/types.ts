// The host's `/` menu, as far as we use it. Optional members came with 0.2.
import type { ComponentType } from 'react'
import type { Dispose, Sessions } from '../host/types.ts'

export interface Candidate {
  name: string
  description?: string
  section?: string
  /** A glyph on 0.1 and a component on 0.2. */
  icon?: string | ComponentType<{ size: number }>
  value: string
}

export interface Request {
  query: string
  signal: AbortSignal
  drilled?: boolean
}

export interface Session {
  sessionId: string
}

export interface Pick {
  candidate: Candidate
  session: Session
  span: object
}

export type Outcome = 'handled' | { text: string; continue?: boolean }

export interface Source {
  trigger: '/'
  name: string
  order: number
  showGroupTitle: boolean
  candidates(session: Session, request: Request): Promise<Candidate[]>
  onPick(pick: Pick): Outcome
  header?(
    session: Session,
    request: { query: string },
  ): { label: string; value: string; current?: boolean }[] | undefined
  matchEnter?(session: Session, line: string): Promise<Outcome | undefined>
}

export interface MenuState {
  open: boolean
  hit: { query: string; span: object } | null
  highlight: { source: string; index: number } | null
  groups: { source: string; status: 'pending' | 'ready'; items: Candidate[] }[]
}

export interface Controller {
  menu: { getSnapshot(): MenuState; subscribe(listener: () => void): Dispose }
  toggleSource(source: string, hit: object): void
  arbitrate(key: 'down', isComposing: boolean): void
  dismiss(): void
  hover?(source: string, index: number): void
  refreshOpenMenu?(): void
  /** Not public. They stand in for `refreshOpenMenu` on 0.1. */
  fetchCandidates?(hit: object, sources: unknown[]): void
  deps?: { roster?: { sources(trigger: '/'): unknown[] } }
}

export interface MenuServices {
  inputTriggers: { registerSource(source: Source): Dispose; sessionOf(scope: unknown): Controller }
  sessions: { scope(id: string): unknown; list: { getSnapshot(): Sessions } }
}
