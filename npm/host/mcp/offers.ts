// What the servers that the core runs have, as things that the host can register.
import type { JsonValue, MountKey, ServerMethod, ToolResult, WantedServer } from '../../../index.d.ts'
import { toolDefiner } from '../compat/mcp-results.ts'
import type { Context, ResourceProvider, ToolDefinition, ToolExecution } from '../compat/types.ts'
import type { Core } from '../core.ts'

export interface Offer {
  tools: Map<string, ToolDefinition>
  instructions: string
  resources: ResourceProvider
}

export class Offers {
  readonly #ctx: Context
  readonly #core: Core
  readonly #held = new Map<string, { revision: number; offer: Offer }>()
  #definer: ReturnType<typeof toolDefiner> | undefined

  constructor(ctx: Context, core: Core) {
    this.#ctx = ctx
    this.#core = core
  }

  /** All the agents that want a server share its definitions. */
  async of({ key, revision }: WantedServer): Promise<Offer> {
    const id = JSON.stringify(key)
    const held = this.#held.get(id)
    if (held && held.revision >= revision) return held.offer
    const [told, define] = await Promise.all([
      this.#core.call('mcp.offer', key),
      (this.#definer ??= toolDefiner(this.#ctx)),
    ])
    const tools = told.tools.map((tool) =>
      define(tool, (args, exec) =>
        this.#ask<ToolResult>(key, 'tools/call', { name: tool.name, arguments: args }, exec),
      ),
    )
    const offer: Offer = {
      tools: new Map(tools.map((tool) => [tool.name, tool])),
      instructions: told.instructions,
      resources: { request: ({ method, cursor, uri }, exec) => this.#ask(key, method, { cursor, uri }, exec) },
    }
    this.#held.set(id, { revision: told.revision, offer })
    return offer
  }

  forget(): void {
    this.#held.clear()
  }

  #ask<Result>(key: MountKey, method: ServerMethod, params: object, { agent, signal }: ToolExecution): Promise<Result> {
    return this.#core.relay({ key, session: agent?.id, method, params: params as JsonValue }, signal) as Promise<Result>
  }
}
