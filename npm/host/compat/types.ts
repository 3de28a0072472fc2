// The parts of the host that the shim uses, across the versions that it supports. Optional members differ by version.
import type { IncomingMessage, ServerResponse } from 'node:http'
import type { ConsentAnswer, ServerMethod } from '../../../index.d.ts'

export type Dispose = () => unknown

export interface Block {
  type: string
  text?: string
  attachment?: unknown
}

export interface Message {
  id: string
  role: string
  content: Block[]
  source?: {
    kind: string
    plugin?: string
    /** Of a skill that the user invoked. */
    name?: string
    form?: string
    changes?: { path: string }[]
    entries?: { name: string; description: string }[]
  }
}

export interface Agent {
  id: string
  ctx: Context
  status?: string
  options?: { provider?: string; model?: string }
  session: {
    header: { version: number; cwd?: string; parentSession?: string; origin?: string }
    deriveMessages(): Message[]
    requestHeader(): { config: { provider: string; model: string } } | undefined
  }
}

export interface ToolExecution {
  agent?: Agent
  name: string
  callId: string
  signal: AbortSignal
  arguments?: unknown
}

export interface ToolDefinition {
  name: string
  description: string
  parameters: unknown
  output: { schema: unknown; render(args: unknown, value: never): Block[] }
  execute(args: unknown, exec: ToolExecution): Promise<unknown>
}

export type ToolDecision = { kind: 'allow' | 'ask' } | { kind: 'deny'; reason: string }

export interface ResourceProvider {
  request(request: { method: ServerMethod; cursor?: string; uri?: string }, exec: ToolExecution): Promise<unknown>
}

export interface Section {
  name: string
  order: number
  text: string | (() => string)
  interpolate?: boolean
}

export interface Assembly {
  tools?: { name: string }[]
}

export interface AssemblyContext {
  agent?: Agent
}

export type StepDecision = { kind: 'enter'; messages: Message[] } | { kind: 'reject' }

export interface Fiber extends PromiseLike<unknown> {
  dispose(): Promise<void>
}

export interface Named {
  id: string
  name?: string
}

/** Services that may be absent, reached with `ctx.get`. A file that uses another adds it by declaration merging. */
export interface Services {
  approval: {
    request(request: {
      agent: Agent
      toolName: string
      callId: string
      reason: string
      signal: AbortSignal
    }): Promise<ConsentAnswer>
  }
  llm: {
    stream(request: {
      provider: string
      model: string
      system: string
      messages: Message[]
      maxTokens: number
      reasoningEffort?: string
      signal: AbortSignal
    }): AsyncIterable<{ type: string; text?: string }>
    listProviders(): Named[]
    listModels(provider: string): Promise<Named[]>
    resolveModelInfo(
      provider: string,
      model: string,
    ): Promise<{ reasoning?: { efforts: Named[] }; inputModalities?: string[] }>
  }
  /** Only on newer hosts, which also show a server's instructions. */
  mcpResources: {
    register(server: string, provider: ResourceProvider): Dispose
    layers?: { merge(agent: Agent, pick: (layer: { servers: unknown }) => unknown): Map<string, unknown> }
  }
}

export interface Events {
  'agent/created'(event: { agent: Agent }): unknown
  'agent/disposed'(event: { agent: Agent }): unknown
  'agent/pre-step'(event: { agent: Agent; step: number }, next: () => Promise<StepDecision>): Promise<StepDecision>
  'system-prompt/assemble'(
    assembly: Assembly,
    context: AssemblyContext,
    next: () => Promise<Assembly>,
  ): Promise<Assembly>
  'tools/change'(): void
  'tools/pre-execute'(exec: ToolExecution, next: () => Promise<ToolDecision>): Promise<ToolDecision>
}

export interface Context {
  effect(setUp: () => Dispose): Dispose
  on<Name extends keyof Events>(name: Name, listener: Events[Name], options?: { prepend: boolean }): Dispose
  emit(name: string, ...args: unknown[]): void
  get<Name extends keyof Services>(name: Name): Services[Name] | undefined
  inject(names: string[], use: (ctx: Context) => unknown): Fiber
  plugin(plugin: object, config?: unknown): Fiber
  loader: { import<Module>(name: string): Promise<Module> }

  // Present once injected.
  agents: { list(): Agent[]; get(id: string): Agent | undefined }
  tools: {
    register(definition: ToolDefinition): Dispose
    restrict(filter: { deny: string[] }): Dispose
    guard(check: (exec: ToolExecution) => string | undefined): Dispose
    get(name: string, scope?: object): ToolDefinition | undefined
    schemas?(agent?: Agent): { name: string }[]
    getAll?(agent?: Agent): Iterable<{ name: string }>
  }
  systemPrompt: {
    assemble(context: AssemblyContext): Promise<Assembly>
    section(section: Section): Dispose
    variable(name: string, value: () => string): Dispose
    getSectionOrder?(name: string): number
  }
  webServer: {
    register(route: {
      kind: 'exact'
      path: string
      handler(req: IncomingMessage, res: ServerResponse): unknown
    }): Dispose
  }
  connection: {
    admit?(req: IncomingMessage): { rejection?: number; peer?: { principal?: { kind: string } } }
    requestRejection?(req: IncomingMessage): number | undefined
    trustedHosts?: string[]
  }
}

/** What is registered on `ctx` holds for one agent alone, and unwinds when the scope or the plugin is disposed. */
export interface Scope {
  ctx: Context
  dispose(): Promise<void>
}
