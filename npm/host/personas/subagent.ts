// Runs a persona as a child of the agent that called the tool.

import { toolNames } from '../compat/tools.ts'
import type { Agent, Context } from '../compat/types.ts'
import type { Conversations } from '../conversation/follow.ts'
import { presetOf } from '../conversation/preset.ts'
import type { Core, Origin } from '../core.ts'

export function addSubagentTasks(ctx: Context, core: Core, { children }: Conversations): void {
  core.addTask('subagent.parent', (_, origin) => {
    const { parent } = callOf(origin)
    return {
      tools: toolNames(ctx, parent),
      agentPreset: presetOf(ctx, parent),
      route: parent.session.requestHeader()?.config,
    }
  })

  core.addTask('subagent.run', async ({ role, task, inherit, route }, origin) => {
    const { output, stopReason, diagnostic } = await children.run(ctx, role, {
      ...callOf(origin),
      provider: inherit ? 'fork' : 'spawn',
      label: role.persona,
      prompt: [{ type: 'text', text: task }],
      agentOptions: route,
    })
    return { stopReason, diagnostic, text: output.map(({ type, text }) => (type === 'text' ? text : '')).join('') }
  })
}

function callOf({ exec }: Origin): { parent: Agent; signal: AbortSignal } {
  if (!exec?.agent) throw new Error('A persona runs only from a tool call.')
  return { parent: exec.agent, signal: exec.signal }
}
