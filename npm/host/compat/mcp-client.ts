// Runs the host's own MCP client, but records what it registers instead of letting anyone see it.
import type { Context, Dispose, Fiber, Section, ToolDefinition } from './types.ts'

interface ClientPlugin {
  name: string
  inject: string[]
  Config: unknown
  apply(ctx: Context, config: unknown): Promise<void>
}

declare module './types.ts' {
  interface Services {
    mcpResources: { register(server: string, provider: object): Dispose }
  }
}

/** All that one server offers. Only newer hosts have instructions and resources. */
export interface Offer {
  tools: Map<string, ToolDefinition>
  instructions?: Section
  resources?: object
}

/** Resolves once the client is mounted. The fiber settles after its first attempt to connect. */
export async function mountClient(
  ctx: Context,
  config: unknown,
  offer: Offer,
  onChange: () => void,
): Promise<{ fiber: Fiber }> {
  const client = await ctx.loader.import<ClientPlugin>('@deepseek-ai/dsh-mcp-client')
  const changing = (change: () => unknown): void => {
    change()
    onChange()
  }

  const capture = (real: Context): Context => {
    const standIns: Record<string | symbol, unknown> = {
      // The client keeps server names unique per root. Ours never meet, as each agent sees at most one of a name.
      root: offer,
      inject: (names: string[], use: (inner: Context) => unknown) => real.inject(names, (inner) => use(capture(inner))),
      tools: {
        register(tool: ToolDefinition): Dispose {
          changing(() => offer.tools.set(tool.name, tool))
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

  const apply = async (own: Context, checked: unknown): Promise<void> => client.apply(capture(own), checked)
  return { fiber: ctx.plugin({ name: client.name, inject: client.inject, Config: client.Config, apply }, config) }
}
