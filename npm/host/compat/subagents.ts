// Starting a subagent, and giving it a persona, on each generation of the host.
import { AsyncLocalStorage } from 'node:async_hooks'
import type { Agent, Block, Context, Dispose } from './types.ts'

interface Child {
  result: Promise<{ output: Block[]; stopReason: string; diagnostic?: string }>
  dispose(): unknown
}

export interface Route {
  provider?: string
  model?: string
  reasoningEffort?: string
}

interface SessionEvent {
  type: string
  data: { reason?: { error?: { message?: string } } }
}

declare module './types.ts' {
  interface Services {
    subagents: {
      start?(provider: string, options: object): Promise<Child>
      startContinuable?(options: object): Promise<unknown>
      startActivation?(options: object): Promise<Child>
      interrupt?(id: string, authority: object): unknown
    }
  }
  interface ToolDefinition {
    /** Lets several calls of one step run at once. */
    isConcurrencySafe?(): boolean
  }
  interface Events {
    'agent/request'(event: { agent: Agent }, next: () => Promise<Route>): Promise<Route>
    'agent/status'(event: { agent: Agent }): void
    'session/event'(session: Agent['session'] & { id: string }, event: SessionEvent): void
  }
}

export interface ChildRequest {
  provider: 'spawn' | 'fork'
  label: string
  parent: Agent
  prompt: Block[]
  signal: AbortSignal
  agentOptions: Route
}

/** Starts children, and tells at `agent/created` which request an agent came from: before its first step. */
export class Children<Tag extends object> {
  readonly #agents = new WeakMap<Tag, Agent>()
  readonly #reserved = new Map<string, Tag>()
  // The older host picks the child's id itself, but creates the child within our call.
  readonly #starting = new AsyncLocalStorage<{ tag?: Tag }>()

  /** How to end each child that a call is waiting for. */
  readonly #cancels = new WeakMap<Tag, () => void>()
  readonly #tags = new WeakMap<Agent, Tag>()

  /** Starts a child that outlives the call, reports to its parent and takes further messages. Returns its id. */
  async launch(ctx: Context, tag: Tag, { provider, label, signal, ...request }: ChildRequest): Promise<string> {
    const [subagents, childId] = [ctx.get('subagents'), crypto.randomUUID()]
    const options = { provider, label, signal, childId, request }
    this.#reserved.set(childId, tag)
    try {
      if (subagents?.startActivation) await subagents.startActivation({ ...options, ...request, delivery: 'parent' })
      else if (subagents?.startContinuable) await subagents.startContinuable(options)
      else throw new Error('This host cannot run a subagent in the background.')
    } finally {
      this.#reserved.delete(childId)
    }
    return childId
  }

  stop(ctx: Context, child: Agent): void {
    const cancel = this.#cancels.get(this.#tags.get(child)!)
    if (cancel) cancel()
    else
      ctx.get('subagents')?.interrupt?.(child.id, { kind: 'user', parentSessionId: child.session.header.parentSession })
  }

  /** Runs a child to its end. It is cancelled with `signal`, and is gone when this settles. */
  async run(ctx: Context, tag: Tag, request: ChildRequest): Child['result'] {
    const { signal, agentOptions } = request
    let failure: string | undefined
    // The older host ignores an effort among a child's options, and does not pass on why a child failed.
    const listeners = [
      ctx.on('agent/request', async ({ agent }, next) => {
        const isOurs = agent === this.#agents.get(tag) && agentOptions.reasoningEffort
        return isOurs ? { ...(await next()), reasoningEffort: agentOptions.reasoningEffort } : next()
      }),
      ctx.on('session/event', ({ id }, event) => {
        if (event.type === 'turn/end' && id === this.#agents.get(tag)?.id) failure = event.data.reason?.error?.message
      }),
    ]
    let child: Child | undefined
    // On the newer host the signal covers only the start.
    const end = async (): Promise<unknown> => child?.dispose()
    const cancel = (): void => void end().catch(() => undefined)
    signal.addEventListener('abort', cancel)
    this.#cancels.set(tag, cancel)
    // Its limits go when the plugin is unloaded, so it must go too.
    listeners.push(ctx.effect(() => cancel))
    try {
      child = await this.#start(ctx, tag, request)
      if (signal.aborted) cancel()
      const result = await child.result
      return { ...result, diagnostic: failure ?? result.diagnostic }
    } finally {
      signal.removeEventListener('abort', cancel)
      await end().catch(() => undefined)
      child = undefined
      for (const stop of listeners) stop()
    }
  }

  async #start(ctx: Context, tag: Tag, { provider, label, signal, ...request }: ChildRequest): Promise<Child> {
    const subagents = ctx.get('subagents')
    if (subagents?.startActivation) {
      const childId = crypto.randomUUID()
      this.#reserved.set(childId, tag)
      // Hosts disagree on whether the request's fields are nested.
      const options = { provider, label, signal, childId, delivery: 'caller', request, ...request }
      return subagents.startActivation(options).finally(() => this.#reserved.delete(childId))
    }
    if (!subagents?.start) throw new Error('This host has no subagent service.')
    return this.#starting.run({ tag }, subagents.start.bind(subagents), provider, { label, signal, ...request })
  }

  claim(agent: Agent): Tag | undefined {
    const starting = this.#starting.getStore()
    const tag = this.#reserved.get(agent.id) ?? starting?.tag
    // The child's own work runs within the same call, and its children are not ours.
    delete starting?.tag
    if (tag) this.#agents.set(tag, agent)
    if (tag) this.#tags.set(agent, tag)
    return tag
  }
}

/** The text goes through a variable, because the host would interpolate `{{x}}` in a section's own text. */
export function replacePersona({ systemPrompt }: Context, text: string): Dispose[] {
  const order = systemPrompt.getSectionOrder?.('DEPLOYMENT_PERSONA_PREFIX')
  const name = order === undefined ? 'deployment:persona' : 'deployment:persona-prefix'
  return [
    systemPrompt.variable('toolroom_persona', () => text),
    systemPrompt.section({ name, order: order ?? 0, text: '{{toolroom_persona}}' }),
  ]
}
