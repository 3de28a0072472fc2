// Which server each `mcp__*` tool belongs to, whoever registered it.
import { owns } from '../compat/mcp-client.ts'
import { serverTools, toolNames } from '../compat/tools.ts'
import type { Context, ToolDefinition } from '../compat/types.ts'

export class HostedTools {
  readonly #ctx: Context
  /** By agent, the tools of its preset and of its own scope, which no global list has. */
  readonly #seenBy = new Map<string, ToolDefinition[]>()
  #named = new Set<string>()
  /** Names that a row has just lost. What lingers under one is nobody's, and so no agent is given it. */
  readonly #former = new Set<string>()

  constructor(ctx: Context) {
    this.#ctx = ctx
  }

  /** Returns whether that is news. */
  note(session: string, seen: ToolDefinition[]): boolean {
    const tools = seen.filter((tool) => this.#ctx.tools.get(tool.name) !== tool)
    const before = this.#seenBy.get(session) ?? []
    if (tools.length > 0) this.#seenBy.set(session, tools)
    else this.#seenBy.delete(session)
    return before.length !== tools.length || before.some((tool, at) => tool !== tools[at])
  }

  /** `named` are the servers that the host tells of. Any other is known by its tools' names alone. */
  byServer(named: string[]): Map<string, ToolDefinition[]> {
    const seen = [...this.#seenBy.values(), serverTools(this.#ctx, toolNames(this.#ctx))].flat()
    const tools = [...new Map(seen.map((tool) => [tool.name, tool])).values()]
    for (const name of this.#named) this.#former.add(name)
    this.#named = new Set(named)
    for (const name of this.#former) {
      if (this.#named.has(name) || !tools.some((tool) => owns(name, tool))) this.#former.delete(name)
    }
    const servers = [...named, ...this.#former].toSorted((a, b) => b.length - a.length)
    const ownerOf = (tool: ToolDefinition): string =>
      servers.find((server) => owns(server, tool)) ?? tool.name.slice('mcp__'.length).split('__')[0]!
    const groups = Map.groupBy(tools, ownerOf)
    for (const name of [...this.#former, '']) groups.delete(name)
    return groups
  }
}
