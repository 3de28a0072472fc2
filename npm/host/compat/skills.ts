// The parts of the host's skill registry that the shim uses.
import type { Agent, Context, Dispose, Scope } from './types.ts'

export interface SkillSummary {
  name: string
  description: string
  whenToUse?: string
  source: string
  provider: string
  invocation: { modelInvocable: boolean; userInvocable: boolean }
  resourceBase?: { kind: string; path?: string }
}

export interface Candidate extends SkillSummary {
  rank: number
  locator: unknown
  path?: string
}

export interface Lookup {
  cwd?: string
  /** An agent, or the key of an agent preset. */
  scope?: object
}

export interface Provider {
  name: string
  list(lookup: Lookup): Promise<Candidate[]>
  get(candidate: Candidate, lookup: Lookup): Promise<object | undefined>
}

export interface SkillsContext extends Context {
  skills: {
    registerProvider(create: (control: { invalidate(): void }) => Provider): Dispose
    snapshot(lookup: Lookup): Promise<{ skills: SkillSummary[]; complete: boolean }>
    get(name: string, lookup: Lookup): Promise<(SkillSummary & { content: string }) | undefined>
  }
}

declare module './types.ts' {
  interface Events {
    'skills/change'(): void
  }
}

/** `@deepseek-ai/dsh-scope` */
export interface ScopeModule {
  createScope(ctx: Context, key: object): Scope
  scopeChainOf(key: object | undefined): object[]
  bindScopeParent(key: object, parent: object): unknown
}

export const PROVIDER = 'toolroom'

/** The host's names for the folders that the core reads itself. */
export const FOLDERS = new Set(['project-dsh', 'project-agents', 'user-dsh', 'user-agents'])

export function isAgent(scope: object | undefined): scope is Agent {
  return scope !== undefined && 'session' in scope
}
