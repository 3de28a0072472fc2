// The host's agent preset that a conversation runs on.
import type { Agent, Context } from './types.ts'

declare module './types.ts' {
  interface Services {
    agentPresets: AgentPresets
  }
  interface AgentPresets {
    composedPreset(agentCtx: Context): string | undefined
    read?(id: string): Promise<string>
    readDocument?(id: string): Promise<{ content: string }>
  }
}

export function presetOf(ctx: Context, agent: Agent): string | undefined {
  return ctx.get('agentPresets')?.composedPreset(agent.ctx)
}

/** Its YAML. A preset may be deleted while a conversation still runs on it. */
export async function readPreset(ctx: Context, id: string): Promise<string | undefined> {
  const presets = ctx.get('agentPresets')
  const reading = presets?.readDocument?.(id).then(({ content }) => content) ?? presets?.read?.(id)
  return reading?.catch(() => undefined)
}
