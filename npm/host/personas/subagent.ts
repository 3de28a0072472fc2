// Runs a persona as a child of the agent that called the tool.

import type { Role } from '../../../index.d.ts'
import type { ChildRequest, Route } from '../compat/subagents.ts'
import { toolNames } from '../compat/tools.ts'
import type { Agent, Context } from '../compat/types.ts'
import type { Conversations } from '../conversation/follow.ts'
import { presetOf } from '../compat/presets.ts'
import type { Core, Origin } from '../core.ts'

export function addSubagentTasks(
  ctx: Context,
  core: Core,
  { children, live }: Conversations,
  onNews: () => void,
): void {
  const atWork = (parent: string): Agent[] =>
    [...live.keys()].filter(({ status, session }) => session.header.parentSession === parent && status === 'running')
  core.addTask('subagent.parent', (_, origin) => {
    const { parent } = callOf(origin)
    return {
      tools: toolNames(ctx, parent),
      agentPreset: presetOf(ctx, parent),
      route: parent.session.requestHeader()?.config,
    }
  })

  core.addTask('subagent.start', (args, origin) => children.launch(ctx, args.role, requestOf(args, origin)))
  core.addTask('subagent.running', ({ parent }) => atWork(parent).map(({ id }) => id))
  core.addTask('subagent.stop', ({ parent, id }) => {
    for (const child of atWork(parent)) if (child.id === id) children.stop(ctx, child)
  })
  ctx.on('agent/status', ({ agent }) => {
    if (agent.session.header.origin === 'subagent') onNews()
  })
  // Their limits go when the plugin is unloaded, so they must stop too.
  ctx.effect(() => () => {
    for (const [child, { hasRole }] of live) if (hasRole && child.status === 'running') children.stop(ctx, child)
  })
  core.addTask('subagent.run', async (args, origin) => {
    const { output, stopReason, diagnostic } = await children.run(ctx, args.role, requestOf(args, origin))
    return { stopReason, diagnostic, text: output.map(({ type, text }) => (type === 'text' ? text : '')).join('') }
  })
}

function requestOf(args: { role: Role; task: string; inherit: boolean; route: Route }, origin: Origin): ChildRequest {
  return {
    ...callOf(origin),
    provider: args.inherit ? 'fork' : 'spawn',
    label: args.role.persona,
    prompt: [{ type: 'text', text: args.task }],
    agentOptions: args.route,
  }
}

function callOf({ exec }: Origin): { parent: Agent; signal: AbortSignal } {
  if (!exec?.agent) throw new Error('A persona runs only from a tool call.')
  return { parent: exec.agent, signal: exec.signal }
}
