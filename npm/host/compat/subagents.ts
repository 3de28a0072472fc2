// Starting a subagent, and giving it a persona, on each generation of the host.
import { AsyncLocalStorage } from 'node:async_hooks'
import type { Agent, Block, Context, Dispose } from './types.ts'

interface Child {
  result: Promise<{ output: Block[]; stopReason: string; diagnostic?: unknown }>
  dispose(): unknown
}

declare module './types.ts' {
  interface Services {
    subagents: {
      start?(provider: string, options: object): Promise<Child>
      startActivation?(options: object): Promise<Child>
    }
  }
}

export interface ChildRequest {
  provider: 'spawn' | 'fork'
  label: string
  parent: Agent
  prompt: Block[]
  signal: AbortSignal
  agentOptions: object
}

/** Starts children, and tells at `agent/created` which request an agent came from: before its first step. */
export class Children<Tag> {
  readonly #reserved = new Map<string, Tag>()
  // The older host picks the child's id itself, but creates the child within our call.
  readonly #starting = new AsyncLocalStorage<{ tag?: Tag }>()

  async start(ctx: Context, tag: Tag, { provider, label, signal, ...request }: ChildRequest): Promise<Child> {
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
