// Tells the core what the host has: models, agent presets and tools.
import type { PersonaChoices } from '../../../index.d.ts'
import { toolNames } from '../compat/tools.ts'
import type { Context, Named } from '../compat/types.ts'
import type { Core } from '../core.ts'

declare module '../compat/types.ts' {
  interface AgentPresets {
    list(): Promise<Named[]>
  }
}

export function addCatalogueTasks(ctx: Context, core: Core): void {
  core.addTask('subagent.choices', async (): Promise<PersonaChoices> => {
    const [models, presets] = await Promise.all([listModels(ctx), ctx.get('agentPresets')?.list()])
    const tools = [undefined, ...ctx.agents.list()].flatMap((agent) => toolNames(ctx, agent))
    return { models, agentPresets: presets?.map(choice) ?? [], tools: [...new Set(tools)] }
  })

  // Ours are registered for each agent, so a global one of the same name is another plugin's.
  core.addTask('tools.global', () => toolNames(ctx))
}

/** A provider or a model that cannot be asked costs only its own entry. */
async function listModels(ctx: Context): Promise<PersonaChoices['models']> {
  const llm = ctx.get('llm')
  if (!llm) return []
  const describe = async (provider: Named, model: Named): Promise<PersonaChoices['models'][number]> => {
    const info = await llm.resolveModelInfo(provider.id, model.id).catch(() => undefined)
    return { provider: choice(provider), model: choice(model), efforts: info?.reasoning?.efforts.map(choice) ?? [] }
  }
  const lists = llm.listProviders().map(async (provider) => {
    const models = await llm.listModels(provider.id).catch(() => [])
    return Promise.all(models.map((model) => describe(provider, model)))
  })
  return (await Promise.all(lists)).flat()
}

function choice({ id, name = id }: Named): Required<Named> {
  return { id, name }
}
