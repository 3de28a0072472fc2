// Runs a persona as a child of the agent that called the tool.
import type { Role } from '../../../index.d.ts'
import type { Context } from '../compat/types.ts'
import type { Conversations } from '../conversation/follow.ts'
import type { Core } from '../core.ts'

interface Run {
  role: Role
  task: string
  inherit: boolean
}

export function addSubagentTask(ctx: Context, core: Core, { children }: Conversations): void {
  core.addTask('subagent.run', async ({ role, task, inherit }: Run, { exec }) => {
    if (!exec?.agent) throw new Error('A persona runs only from a tool call.')
    const { agent: parent, signal } = exec
    const current = parent.session.requestHeader()?.config
    const child = await children.start(ctx, role, {
      provider: inherit ? 'fork' : 'spawn',
      label: role.persona,
      parent,
      signal,
      prompt: [{ type: 'text', text: task }],
      // The older host would give the child the model that the parent started with.
      agentOptions: current ? { provider: current.provider, model: current.model } : {},
    })
    const end = (): Promise<unknown> => core.contain('the end of a persona run', () => child.dispose())
    signal.addEventListener('abort', end)
    try {
      const { output, stopReason } = await child.result
      return { stopReason, text: output.map((block) => (block.type === 'text' ? block.text : '')).join('') }
    } finally {
      signal.removeEventListener('abort', end)
      await end()
    }
  })
}
