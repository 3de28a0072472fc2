// Listing the host's tools. `schemas` gives way to `getAll` in DSH 0.2.3.
import type { Agent, Context, ToolDefinition } from './types.ts'

/** The names that an agent sees, or else the global ones. It throws on a host that has neither method. */
export function toolNames({ tools }: Context, agent?: Agent): string[] {
  const listed = tools.schemas?.(agent) ?? tools.getAll?.(agent)
  if (!listed) throw new Error('This DSH has no way to list its tools. Update dsh-toolroom')
  return Array.from(listed, ({ name }) => name)
}

export function isServerTool(name: string): boolean {
  return name.startsWith('mcp__')
}

export function serverTools(ctx: Context, names: string[], agent?: Agent): ToolDefinition[] {
  return names.flatMap((name) => (isServerTool(name) && ctx.tools.get(name, agent)) || [])
}
