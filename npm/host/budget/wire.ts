// Tells the core of each use of a tool or a skill, and of each request's tokens, so that it can count them.
import type { ReportedUsage, ToolUse } from '../../../index.d.ts'
import type { Message, ToolExecution } from '../compat/types.ts'
import type { Wiring } from '../wiring.ts'

declare module '../compat/types.ts' {
  interface Events {
    'tools/result'(exec: ToolExecution, result: { isError: boolean }): void
  }
}

export function wireBudget({ ctx, core }: Wiring): void {
  const record = (use: ToolUse): void => void core.contain('the counting of uses', () => core.call('usage.record', use))

  ctx.on('tools/result', ({ agent, name: tool, arguments: args }, { isError }) => {
    if (agent && !isError) record({ session: agent.id, tool, name: textIn(args, 'name'), agent: textIn(args, 'agent') })
  })

  ctx.on('session/event', ({ id: session }, { type, data }) => {
    const { usage } = type === 'assistant/message' ? (data as { usage?: ReportedUsage }) : {}
    if (usage) void core.contain('the counting of tokens', () => core.call('usage.request', { ...usage, session }))
  })

  // A skill that the user invokes by name arrives as a message, with no tool call.
  ctx.on(
    'agent/pre-step',
    async ({ agent }, next) => {
      const decision = await next()
      const entering: Message[] = decision.kind === 'enter' ? decision.messages : []
      for (const { source } of entering) {
        if (source?.kind === 'skill-invocation')
          record({ session: agent.id, tool: 'skill', name: textIn(source, 'name') })
      }
      return decision
    },
    { prepend: true },
  )
}

function textIn(fields: unknown, key: string): string | undefined {
  const value = (fields as Record<string, unknown> | null | undefined)?.[key]
  return typeof value === 'string' ? value : undefined
}
