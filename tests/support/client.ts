// Drives a running host as its page does.
import { within } from './wait.ts'
import { type Approval, type Content, type Link, type SessionEvent, speakNew, speakOld } from './wire.ts'

export interface Turn {
  /** `completed`, `error`, `aborted`… */
  reason?: string
  reply?: string
  /** The text of each tool result. */
  results: string[]
  approvals: Approval[]
  /** The text of each question. It gets the option to `choose`, else its first or, with `approve`, its last. */
  questions: string[]
  events: SessionEvent[]
}

export interface Client extends Link {
  /** Starts a conversation, and resolves to its id. */
  create(cwd: string, agentPreset?: string): Promise<string>
  /** Sends a prompt and waits for the turn to end. Approval cards are rejected unless `approve` is set. */
  turn(sessionId: string, text: string, options?: { approve?: boolean; choose?: string }): Promise<Turn>
  cancel(sessionId: string): Promise<unknown>
  /** Runs a slash command. It resolves to `undefined` if there is no such command. */
  command(sessionId: string, line: string): Promise<{ kind: string; text?: string } | undefined>
  close(): void
}

export async function connect(printedUrl: string): Promise<Client> {
  const { origin, searchParams } = new URL(printedUrl)
  const headers: Record<string, string> = { 'content-type': 'application/json' }
  if (searchParams.has('token')) {
    const login = await fetch(printedUrl, { redirect: 'manual' })
    headers.cookie = login.headers.getSetCookie()[0]?.split(';')[0] ?? ''
  }
  const link: Link = {
    origin,
    headers,
    post: (path, body) => fetch(origin + path, { method: 'POST', headers, body: JSON.stringify(body) }),
    async rpc(method, payload = {}) {
      const response = await link.post(`/api/${method}`, {
        type: 'client-request',
        rpcId: crypto.randomUUID(),
        method,
        payload,
      })
      if (!response.ok) throw new Error(`${method}: HTTP ${response.status} ${await response.text()}`)
      const { result } = await response.json()
      if (!result.ok) throw new Error(`${method}: ${JSON.stringify(result.error)}`)
      return result.value
    },
  }
  const wire = await (headers.cookie ? speakNew : speakOld)(link)

  async function turn(sessionId: string, text: string, { approve = false, choose = '' } = {}): Promise<Turn> {
    const seen: Turn = { results: [], approvals: [], questions: [], events: [] }
    const ended = Promise.withResolvers<Turn>()
    const watching = wire.watch(sessionId, {
      fail: ended.reject,
      approval(request) {
        seen.approvals.push(request)
        return approve ? 'allowed-once' : 'rejected'
      },
      answer(questions) {
        seen.questions.push(...questions.map(({ question }) => question))
        return {
          answers: questions.map(({ id, options }) => ({
            id,
            selected: [choose || options.at(approve ? -1 : 0)!.label],
          })),
        }
      },
      event(event) {
        const { type, data } = event
        seen.events.push(event)
        if (type === 'tool/result') seen.results.push(textOf(data.message?.content))
        if (type === 'assistant/message') seen.reply = textOf(data.message?.content)
        const hasStarted = seen.events.some((earlier) => earlier.type === 'turn/start')
        if (type === 'turn/end' && hasStarted) ended.resolve({ ...seen, reason: data.reason?.kind })
      },
    })
    watching.then(() => wire.prompt(sessionId, [{ type: 'text', text }])).catch(ended.reject)
    const outcome = await within(120_000, 'the turn', ended.promise)
    ;(await watching)()
    return outcome
  }

  return {
    ...link,
    turn,
    create: async (cwd, agentPreset) => (await wire.create({ cwd, agentPreset })).sessionId,
    command: async (sessionId, line) => (await wire.command(sessionId, line))?.result,
    cancel: wire.cancel,
    close: wire.close,
  }
}

/** 0.1 nests a tool result one level deeper than 0.2. */
function textOf(blocks: Content[] = []): string {
  return blocks.map((block) => block.text ?? textOf(block.content)).join('')
}
