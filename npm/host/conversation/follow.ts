// Hooks into each agent's life: its creation, the assembly of each request, and each step's messages.
import type { Role } from '../../../index.d.ts'
import { Children } from '../compat/subagents.ts'
import type { Agent, AssemblyContext, Context, Scope } from '../compat/types.ts'
import { type Core, surely } from '../core.ts'
import type { Pool } from '../mcp/pool.ts'
import { addContext, lacksNothing, saidIn, withoutSkills } from './context.ts'
import { Conversation } from './conversation.ts'
import { isOurToolChange } from './equipment.ts'

export interface Conversations {
  live: Map<Agent, Conversation>
  children: Children<Role>
}

export async function followConversations(ctx: Context, core: Core, pool: Pool): Promise<Conversations> {
  const { createScope } = await ctx.loader.import<{ createScope(ctx: Context, key: object): Scope }>(
    '@deepseek-ai/dsh-scope',
  )
  const live = new Map<Agent, Conversation>()
  const children = new Children<Role>()

  function conversationOf(agent: Agent, role?: Role): Conversation {
    const known = live.get(agent)
    if (known) return known
    const source = [...live].find(([{ id }]) => id === agent.session.header.parentSession)?.[1]
    const conversation = new Conversation(agent, createScope(ctx, agent), core, pool, { role, source })
    live.set(agent, conversation)
    return conversation
  }

  // Not awaited: a slow server must not hold up the opening of a conversation.
  const open = (agent: Agent): void =>
    void core.contain('the opening of a conversation', () => conversationOf(agent, children.claim(agent)).sync())
  ctx.on('agent/created', ({ agent }) => open(agent))
  ctx.agents.list().forEach(open)

  ctx.on('agent/disposed', ({ agent }) => {
    const conversation = live.get(agent)
    live.delete(agent)
    void core.contain('the closing of a conversation', () => conversation?.dispose())
  })

  ctx.on('agent/status', ({ agent }) => {
    if (agent.status === 'idle') void live.get(agent)?.noteStored()
  })
  ctx.on('tools/change', () => {
    if (!isOurToolChange()) for (const conversation of live.values()) conversation.equipment.forgetHostTools()
  })

  // For an agent whose steps cannot be held up. The host has already listed the tools when it calls us, so after a
  // change it must assemble again.
  const repeated = new WeakSet<AssemblyContext>()
  ctx.on(
    'system-prompt/assemble',
    async (_, context, next) => {
      const { agent } = context
      if (!agent) return next()
      const sync = (): Promise<boolean> => conversationOf(agent).prepareRequest()
      const known = live.get(agent)
      const isPrepared = repeated.has(context) || known?.isGated || known?.isPrepared()
      if (!isPrepared && (await core.contain('the choice of tools', sync))) {
        const again = { ...context }
        repeated.add(again)
        return ctx.systemPrompt.assemble(again)
      }
      const assembly = await next()
      return live.get(agent)?.equipment.withoutDenied(assembly) ?? assembly
    },
    { prepend: true },
  )

  ctx.on(
    'agent/pre-step',
    async ({ agent, step }, next) => {
      const decision = await next()
      // Adding to an empty first step would cause a model call that nobody asked for.
      if (decision.kind !== 'enter' || (step === 1 && decision.messages.length === 0)) return decision
      const conversation = live.get(agent)
      if (conversation?.isHeldBack) return { ...decision, messages: withoutSkills(decision.messages) }
      if (conversation?.hasBegun === false)
        await core.contain('the opening of a conversation', () => conversation.begin(saidIn(decision.messages) ?? ''))
      if (surely(() => lacksNothing(core, agent, decision.messages))) return decision
      const messages = await core.contain('the adding of context', () => addContext(core, agent, decision.messages))
      return messages ? { ...decision, messages } : decision
    },
    { prepend: true },
  )

  return { live, children }
}
