// The host's agent preset that a conversation runs on. The core stays silent under one that suppresses context.
import type { Agent, Context } from '../compat/types.ts'
import type { Core } from '../core.ts'

declare module '../compat/types.ts' {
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

export async function showPreset(ctx: Context, core: Core, id: string): Promise<void> {
  const presets = ctx.get('agentPresets')
  const reading = presets?.readDocument?.(id).then(({ content }) => content) ?? presets?.read?.(id)
  // A preset may be deleted while a conversation still runs on it.
  const yaml = await reading?.catch(() => undefined)
  if (yaml) await core.call('injection.preset', { id, yaml })
}
