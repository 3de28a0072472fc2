// Starts a conversation's review once it has been quiet for as long as the core says.
import { askAside } from '../compat/asking.ts'
import type { Agent } from '../compat/types.ts'
import type { Wiring } from '../wiring.ts'

const ANSWER_MS = 60_000

export function wireLearning({ ctx, core }: Wiring): void {
  const waits = new Map<string, { timer?: NodeJS.Timeout }>()
  const unloading = new AbortController()
  ctx.effect(() => () => {
    unloading.abort()
    for (const { timer } of waits.values()) clearTimeout(timer)
  })
  core.addTask('learning.ask', (question, { agent }) =>
    askAside(ctx, agent!, question, AbortSignal.any([unloading.signal, AbortSignal.timeout(ANSWER_MS)])),
  )

  async function reviewLater(agent: Agent): Promise<void> {
    const wait: { timer?: NodeJS.Timeout } = {}
    waits.set(agent.id, wait)
    const ms = await core.call('learning.wait', {}).catch(() => null)
    if (waits.get(agent.id) !== wait || unloading.signal.aborted) return
    if (ms === null) return void waits.delete(agent.id)
    wait.timer = setTimeout(() => {
      waits.delete(agent.id)
      void core.contain('the review of a conversation', () =>
        core.call('learning.review', { session: agent.id }, { agent }),
      )
    }, ms).unref()
  }

  ctx.on('session/event', ({ id }, { type }) => {
    if (type !== 'turn/start' && type !== 'turn/end') return
    clearTimeout(waits.get(id)?.timer)
    waits.delete(id)
    const agent = ctx.agents.get(id)
    if (type === 'turn/end' && agent && agent.session.header.origin !== 'subagent') void reviewLater(agent)
  })
}
