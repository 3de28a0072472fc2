// Shows the core the agent preset that a conversation runs on, so that it stays silent under one that suppresses context.
import type { Agent } from './compat/types.ts'
import type { Wiring } from './wiring.ts'

interface PresetReader {
  composedPreset(ctx: Agent['ctx']): string | undefined
  read?(id: string): Promise<string>
  readDocument?(id: string): Promise<{ content: string }>
}

export function wireAgentPresets({ ctx, core }: Wiring): void {
  const shown = new WeakMap<Agent, string>()

  async function show(agent: Agent): Promise<void> {
    const presets = ctx.get('agentPresets' as never) as PresetReader | undefined
    const id = presets?.composedPreset(agent.ctx)
    if (!id || shown.get(agent) === id) return
    shown.set(agent, id)
    const reading = presets?.readDocument?.(id).then(({ content }) => content) ?? presets?.read?.(id)
    // A preset may be deleted while a conversation still runs on it.
    const yaml = await reading?.catch(() => undefined)
    if (yaml) await core.call('injection.preset', { id, yaml })
  }

  ctx.on('agent/pre-step', async ({ agent }, next) => {
    await core.contain('the reading of an agent preset', () => show(agent))
    return next()
  })
}
