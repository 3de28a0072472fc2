// Typed commands. The core says which there are, and runs them.
import type { Reply } from '../../../index.d.ts'
import type { Agent, Context, Dispose } from '../compat/types.ts'
import type { Wiring } from '../wiring.ts'

interface Outcome {
  kind: 'success' | 'error'
  text: string
}

interface Commands {
  register(command: {
    name: string
    description: string
    input?: { hint: string }
    handler(call: { agent: Agent; rawInput: string }): Promise<Outcome>
  }): Dispose
}

declare module '../compat/types.ts' {
  interface Services {
    commands: Commands
  }
}

export function wireCommands(wiring: Wiring): void {
  wiring.ctx.inject(['commands'], (ctx) => offerCommands(ctx, wiring))
}

function offerCommands(ctx: Context, { core, changes }: Wiring): void {
  let offered = ''
  let disposers: Dispose[] = []
  let queue: Promise<unknown> | undefined

  async function run(name: string, agent: Agent, input: string): Promise<Outcome> {
    const args = { session: agent.id, workspace: agent.session.header.cwd, name, input }
    const reply = (await core.reply('command.run', args, {
      actor: 'menu',
      language: core.pageLanguage,
    })) as Reply<string>
    return reply.ok ? { kind: 'success', text: reply.value } : { kind: 'error', text: reply.error.message }
  }

  async function register(): Promise<void> {
    const commands = await core.call('command.list', {}, { language: core.pageLanguage })
    if (JSON.stringify(commands) === offered) return
    offered = JSON.stringify(commands)
    for (const dispose of disposers) dispose()
    disposers = []
    for (const { name, description, hint } of commands) {
      // Another plugin may hold the name, which must not cost us the other commands.
      await core.contain(`the adding of /${name}`, () => {
        const handler = ({ agent, rawInput }: { agent: Agent; rawInput: string }) => run(name, agent, rawInput)
        const dispose = ctx.get('commands')?.register({ name, description, ...(hint && { input: { hint } }), handler })
        if (dispose) disposers.push(dispose)
      })
    }
  }

  function refresh(): Promise<unknown> {
    return (queue = Promise.resolve(queue).then(() => core.contain('the adding of commands', register)))
  }

  // Not at boot: that would open the store, and a plugin that then found its command's name taken would stop the host.
  const begin = (): unknown => queue ?? refresh()
  ctx.on('agent/created', begin)
  if (ctx.agents.list().length > 0) begin()
  core.addTask('commands.refresh', async () => void (await refresh()))
  ctx.effect(() => changes.onCommit(refresh))
  ctx.effect(() => core.onPageLanguage(refresh))
}
