// Shows the host's approval card for a model's request.
import type { Context } from '../compat/types.ts'
import type { Core } from '../core.ts'

export function addConsentTask(ctx: Context, core: Core): void {
  core.addTask('consent.ask', async ({ reason }: { reason: string }, { exec }) => {
    const approval = ctx.get('approval')
    if (!exec?.agent || !approval) return 'unavailable'
    const { agent, name: toolName, callId, signal } = exec
    return approval.request({ agent, toolName, callId, reason, signal })
  })
}
