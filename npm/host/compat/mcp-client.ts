// Runs the host's own MCP client, but records what it registers instead of letting anyone see it.
import type { KnownTool } from '../../../index.d.ts'
import { withWholeTrees } from './server-tree.ts'
import type { Context, Dispose, Fiber, Section, ToolDefinition } from './types.ts'

export const CLIENT = '@deepseek-ai/dsh-mcp-client'

interface ClientPlugin {
  name: string
  inject: string[]
  Config: unknown
  apply(ctx: Context, config: unknown): Promise<void>
}

declare module './types.ts' {
  interface Services {
    mcpResources: {
      register(server: string, provider: object): Dispose
      layers?: { merge(agent: Agent, pick: (layer: { servers: unknown }) => unknown): Map<string, unknown> }
    }
  }
}

/** All that one server offers. Only newer hosts have instructions and resources. */
export interface Offer {
  tools: Map<string, ToolDefinition>
  instructions?: Section
  resources?: object
}

/** The client has no status to ask for. What it logs is the only word on its connection. */
export interface News {
  server: string
  isUp: boolean
  cause: string
  /** An attempt to connect failed, as opposed to a connection that was lost. */
  isAttempt: boolean
}

export function readNews(line: unknown): News | undefined {
  const [, server, words] = /^mcp-client\(([\w-]+)\): (.*)$/s.exec(typeof line === 'string' ? line : '') ?? []
  if (!server || !words) return undefined
  const isUp = words.startsWith('reconnected')
  if (!isUp && !/^(connection|giving up|failed generation|tool registration failed)/.test(words)) return undefined
  const isAttempt = words.startsWith('connection attempt failed: ')
  return { server, isUp, isAttempt, cause: words.replace(/^connection attempt failed: (\w*Error: )?/, '') }
}

/** The host hashes a long or odd tool name. The server's own shows only in how an empty result is worded. */
export function describeTool(server: string, tool: ToolDefinition): KnownTool {
  const name = ownName(tool) ?? tool.name.slice(`mcp__${server}__`.length)
  return {
    name,
    hostName: tool.name,
    description: tool.description ?? '',
    parameters: (tool.parameters ?? {}) as never,
  }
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

/** Over HTTP the client never learns that its server is gone. A call that cannot be delivered tells us. */
export function isUndelivered(cause: unknown): boolean {
  if (!(cause instanceof Error) || cause.constructor === Error) return false
  return cause instanceof TypeError || /Error POSTing|fetch failed/.test(cause.message)
}

export interface ClientWatcher {
  /** Gives the definition to offer in place of the client's. */
  wrap(tool: ToolDefinition): ToolDefinition
  onChange(): void
  onNews(news: News): void
}

/** Resolves once the client is mounted. The fiber settles after its first attempt to connect. */
export async function mountClient(
  ctx: Context,
  config: unknown,
  offer: Offer,
  watcher: ClientWatcher,
): Promise<{ fiber: Fiber }> {
  const client = await ctx.loader.import<ClientPlugin>(CLIENT)
  const changing = (change: () => unknown): void => {
    change()
    watcher.onChange()
  }
  // Nothing is passed on to the host's log, as the client's lines may quote a secret.
  const listen = (line: unknown): void => {
    const news = readNews(line)
    if (news) watcher.onNews(news)
  }

  const capture = (real: Context): Context => {
    const standIns: Record<string | symbol, unknown> = {
      // The client keeps server names unique per root. Ours never meet, as each agent sees at most one of a name.
      root: offer,
      logger: { error: listen, warn: listen, info: listen, debug: listen },
      inject: (names: string[], use: (inner: Context) => unknown) => real.inject(names, (inner) => use(capture(inner))),
      tools: {
        register(tool: ToolDefinition): Dispose {
          changing(() => offer.tools.set(tool.name, watcher.wrap(tool)))
          return () => changing(() => offer.tools.delete(tool.name))
        },
      },
      systemPrompt: {
        getSectionOrder: (name: string) => real.systemPrompt.getSectionOrder?.(name),
        section: (section: Section) => changing(() => (offer.instructions = section)),
      },
      mcpResources: { register: (_: string, provider: object) => changing(() => (offer.resources = provider)) },
    }
    return new Proxy(real, { get: (_, key) => (Object.hasOwn(standIns, key) ? standIns[key] : Reflect.get(real, key)) })
  }

  // The host would log a rejection, and the client has already told us its cause.
  const apply = (own: Context, checked: unknown): Promise<void> =>
    withWholeTrees(own, () => client.apply(capture(own), checked)).catch(() =>
      Promise.reject(new Error('An MCP server failed to start.')),
    )
  return { fiber: ctx.plugin({ name: client.name, inject: client.inject, Config: client.Config, apply }, config) }
}
