// Tells the core of each use of a tool or a skill, and of each request's tokens, so that it can count them.
import type { ReportedUsage, ToolUse } from '../../../index.d.ts'
import type { Message, ToolExecution } from '../compat/types.ts'
import type { Wiring } from '../wiring.ts'

declare module '../compat/types.ts' {
  interface Events {
    'tools/result'(exec: ToolExecution, result: { isError: boolean }): void
  }
}

const LONGEST_NAME = 256

export function wireBudget({ ctx, core }: Wiring): void {
  const record = (use: ToolUse): void => void core.contain('the counting of uses', () => core.call('usage.record', use))

  ctx.on('tools/result', ({ agent, name: tool, arguments: args }, { isError }) => {
    if (agent && !isError) record({ session: agent.id, tool, arguments: namesIn(args) })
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
          record({ session: agent.id, tool: 'skill', arguments: namesIn(source) })
      }
      return decision
    },
    { prepend: true },
  )
}

/** Any other argument may be as large as a file, and tells nothing about what was used. */
function namesIn(fields: unknown): Record<string, string> {
  const isName = ([, value]: [string, unknown]): boolean => typeof value === 'string' && value.length <= LONGEST_NAME
  return Object.fromEntries(Object.entries(fields ?? {}).filter(isName))
}
