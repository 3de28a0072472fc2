// On newer hosts a server is also in the system prompt, twice, and behind three shared tools.
import type { Agent, Context, Dispose } from './types.ts'

export const RESOURCE_TOOLS = ['list_mcp_resources', 'list_mcp_resource_templates', 'read_mcp_resource']

/** A section in an agent's scope takes the place of the host's own of that name. */
function section(ctx: Context, name: string, text: string): Dispose {
  const order = ctx.systemPrompt.getSectionOrder?.('MCP_SERVERS') ?? 0
  return ctx.systemPrompt.section({ name, order, text, interpolate: false })
}

export function setInstructions(ctx: Context, server: string, text: string): Dispose {
  return section(ctx, `mcp:${server}`, text)
}

/** It is worded here, because servers are hidden even when the core is missing. */
export function setResourceServers(ctx: Context, names: string[]): Dispose {
  const list = `## MCP resource servers\n\nThe resource tools take one of these as server: ${JSON.stringify(names)}.`
  return section(ctx, 'mcp-resource-servers', names.length > 0 ? list : '')
}

/** The servers whose resources every agent has, whichever plugin mounted them. */
export function sharedResourceServers(ctx: Context): string[] {
  return [
    ...(ctx
      .get('mcpResources')
      ?.layers?.merge({} as Agent, (layer) => layer.servers)
      .keys() ?? []),
  ]
}
