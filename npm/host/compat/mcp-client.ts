// What can be learnt of the host's own MCP client, which runs the rows of its patch files.
import type { KnownTool } from '../../../index.d.ts'
import type { ToolDefinition } from './types.ts'

export const CLIENT = '@deepseek-ai/dsh-mcp-client'

/** The client has no status to ask for. What it logs is the only word on its connection. */
export interface News {
  server: string
  isUp: boolean
  cause: string
  /** An attempt to connect failed, as opposed to a connection that was lost. */
  isAttempt: boolean
  isTimeout: boolean
}

export function readNews(line: unknown): News | undefined {
  const [, server, words] = /^mcp-client\(([\w-]+)\): (.*)$/s.exec(typeof line === 'string' ? line : '') ?? []
  if (!server || !words) return undefined
  const isUp = words.startsWith('reconnected')
  if (!isUp && !/^(connection|giving up|failed generation|tool registration failed)/.test(words)) return undefined
  const isAttempt = words.startsWith('connection attempt failed: ')
  return {
    server,
    isUp,
    isAttempt,
    isTimeout: /timed out/i.test(words),
    cause: words.replace(/^connection attempt failed: (\w*Error: )?/, ''),
  }
}

/** The host hashes a long or odd tool name. The server's own shows only in how an empty result is worded. */
export function describeTool(server: string, tool: ToolDefinition): KnownTool {
  const name = ownName(tool) ?? tool.name.slice(`mcp__${server}__`.length)
  return {
    name,
    hostName: tool.name,
    description: tool.description ?? '',
    parameters: (tool.parameters ?? {}) as never,
    hints: {},
  }
}

/** With `__` in names a prefix is not enough: `mcp__a__b__c` may be server `a`'s or server `a__b`'s. */
export function owns(server: string, tool: ToolDefinition): boolean {
  if (!tool.name.startsWith(`mcp__${server}__`)) return false
  const spelled = `mcp__${server}__${describeTool(server, tool).name}`
  return tool.name.startsWith(spelled.replace(/[^\w-]/g, '_').slice(0, 51)) || tool.name === spelled
}

function ownName(tool: ToolDefinition): string | undefined {
  try {
    const [block] = tool.output.render({}, { content: [] } as never)
    return /^\((.*) returned no model-visible content\)$/s.exec(block?.text ?? '')?.[1]
  } catch {
    // Another plugin's tool, whose results have another shape.
    return undefined
  }
}
