// Shows the host's approval card for a model's request.
import type { Agent, Context } from '../compat/types.ts'
import type { Core } from '../core.ts'

declare module '../compat/types.ts' {
  interface Services {
    sandboxPolicy: { resolve(request: { session: Agent['session'] }): { mode: string } }
    userQuestions: { ask(request: object): Promise<{ answers: { selected: string[] }[] }> }
  }
}

interface Policies {
  effectivePolicy?(session: Agent['session']): string
}

export function addConsentTask(ctx: Context, core: Core): void {
  core.addTask('consent.policy', (_, { exec }) => {
    const session = exec?.agent?.session
    if (!session || session.header.origin === 'subagent') return { neverAsks: false }
    const policy = (ctx.get('approval') as Policies | undefined)?.effectivePolicy?.(session)
    return { neverAsks: policy === 'never', sandbox: ctx.get('sandboxPolicy')?.resolve({ session }).mode }
  })

  core.addTask('consent.ask', async (card, { exec }) => {
    const approval = ctx.get('approval')
    if (!exec?.agent || !approval || exec.agent.session.header.origin === 'subagent') return 'unavailable'
    const { agent, name: toolName, callId, signal } = exec
    // The newer host shows `displayReason` in the page's language. The older one shows `reason` as it is.
    const request = {
      agent,
      toolName,
      callId,
      signal,
      reason: writesChinese(agent) ? card.zh : card.en,
      displayReason: card,
    }
    return approval.request(request)
  })

  // The host still puts a question to the user under full access.
  core.addTask('consent.question', async (asking, { exec }) => {
    const questions = ctx.get('userQuestions')
    if (!exec?.agent || !questions) return 'unavailable'
    const { agent, callId: id, signal } = exec
    const language = writesChinese(agent) ? 1 : 0
    const [question, options] = [asking.question[language], asking.options.map((label) => ({ label: label[language] }))]
    const asked = questions.ask({ agent, signal, questions: [{ id, header: 'Toolroom', question, options }] })
    const answered = await asked.catch((cause: { code?: string }) => cause.code ?? '')
    if (typeof answered === 'string') return /CANCEL|ABORT/.test(answered) ? 'cancelled' : 'unavailable'
    const chosen = options.findIndex(({ label }) => label === answered.answers[0]?.selected[0])
    return chosen < 0 ? 'cancelled' : { chosen }
  })
}

function writesChinese({ session }: Agent): boolean {
  const last = session.deriveMessages().findLast(({ source }) => source?.kind === 'user')
  return last?.content.some(({ text = '' }) => /\p{Script=Han}/u.test(text)) ?? false
}
