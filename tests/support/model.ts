// A scripted stand-in for the model service, on loopback. It records every request that the host sends it.
//
// The script is the user's prompt, one directive per line:
//   CALL <tool> <json>   call a tool; one line per step, in order. Join calls with && to make them in one step
//   SLEEP <ms>           stall before every answer of this turn
//   SAY <text>           the final reply
//   NOTES <text>         the answer to a review of the conversation
import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { type Answer, streamAnswer } from './model-stream.ts'

type Content = string | { type: string; text?: string; content?: Content }[] | null | undefined

interface WireMessage {
  role: string
  content: Content
  tool_calls?: unknown[]
}

interface Body {
  model: string
  system?: Content
  messages: WireMessage[]
  tools?: { name?: string; function?: { name: string } }[]
}

export interface ModelRequest {
  sessionId: string
  purpose: 'turn' | 'title' | 'compaction' | 'review'
  /** Names of the tools on offer. */
  tools: string[]
  /** The system prompt in force. Newer hosts keep earlier ones in the request too. */
  system: string
  /** Each piece of text outside the system prompt, tool results included. */
  texts: string[]
  /** `texts` joined. */
  text: string
  /** Arrival time, from `performance.now()`. */
  at: number
  body: Body
  /** It has been answered, or the host has hung up. */
  isClosed?: boolean
}

export interface Model {
  url: string
  requests: ModelRequest[]
  /** One conversation's turn requests. */
  of(sessionId: string): ModelRequest[]
  close(): void
}

/** `unscripted` words the reply where a prompt has no SAY line. */
export async function startModel(unscripted: (request: ModelRequest) => string = () => 'ok'): Promise<Model> {
  const requests: ModelRequest[] = []

  async function handle(req: IncomingMessage, res: ServerResponse): Promise<void> {
    const at = performance.now()
    const body = (await json(req)) as Body
    const request: ModelRequest = { at, ...summarise(req, body) }
    res.once('close', () => (request.isClosed = true))
    requests.push(request)
    const { delayMs, ...answer } =
      request.purpose === 'turn' ? nextLine(body.messages) : { delayMs: 0, text: asideAnswer(request) }
    if (delayMs) await sleep(delayMs, undefined, { ref: false })
    streamAnswer(req, res, body.model, { ...answer, text: answer.text ?? unscripted(request) })
  }

  const server = createServer((req, res) => {
    // 400 rather than 500, so that the host fails the turn instead of retrying it.
    handle(req, res).catch((error: Error) =>
      res.writeHead(400).end(JSON.stringify({ error: { message: error.message } })),
    )
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    requests,
    of: (sessionId) => requests.filter((request) => request.purpose === 'turn' && request.sessionId === sessionId),
    close() {
      server.closeAllConnections()
      server.close()
    },
  }
}

function asideAnswer({ purpose, text }: ModelRequest): string {
  if (purpose !== 'review') return 'ok'
  return /^NOTES (.*)$/m.exec(JSON.parse(text).said.join('\n'))?.[1] ?? '[]'
}

function textsOf(content: Content): string[] {
  return typeof content === 'string'
    ? [content]
    : (content ?? []).flatMap((block) => textsOf(block.text ?? block.content))
}

function summarise({ headers }: IncomingMessage, body: Body): Omit<ModelRequest, 'at'> {
  const isSystem = ({ role }: WireMessage): boolean => role === 'system'
  const systems = [body.system, ...body.messages.filter(isSystem).map(({ content }) => content)]
  const system = systems.map((content) => textsOf(content).join('\n')).findLast(Boolean) ?? ''
  const texts = body.messages.filter((message) => !isSystem(message)).flatMap(({ content }) => textsOf(content))
  const tools = (body.tools ?? []).map((tool) => tool.name ?? tool.function?.name ?? '')
  const isTitle = tools.length === 0 && system.startsWith('Create a concise title')
  const aside = isTitle ? 'title' : system.startsWith('You pick out lasting facts') ? 'review' : undefined
  const purpose = headers['x-deepseek-harness-compact'] ? 'compaction' : (aside ?? 'turn')
  const sessionId = String(headers['x-deepseek-harness-session-id'])
  return { sessionId, purpose, tools, system, texts, text: texts.join('\n'), body }
}

/** Finds the newest script since the last final reply, and plays its next line. */
function nextLine(messages: WireMessage[]): Partial<Answer> & { delayMs: number } {
  let script = ''
  let callsMade = 0
  for (const { role, content, tool_calls: calls } of messages) {
    const blocks = Array.isArray(content) ? content : [{ type: 'text', text: content ?? '' }]
    if (role === 'assistant' && (calls?.length || blocks.some(({ type }) => type === 'tool_use'))) callsMade++
    else if (role === 'assistant') script = ''
    // Tool results are left out, so that one is never taken for a script.
    const prompts = role === 'user' ? textsOf(blocks.filter(({ type }) => type === 'text')) : []
    const found = prompts.findLast((text) => /^(CALL|SAY|SLEEP) /m.test(text))
    if (found) [script, callsMade] = [found, 0]
  }
  const delayMs = Number(/^SLEEP (\d+)/m.exec(script)?.[1] ?? 0)
  const line = script.match(/^CALL \S.*$/gm)?.[callsMade]
  const calls = line?.split(/ && (?=CALL )/).map((call) => {
    const [, name = '', args] = /^CALL (\S+) ?(.*)$/.exec(call) ?? []
    return { id: `call_${crypto.randomUUID()}`, name, json: args || '{}' }
  })
  if (calls) return { delayMs, text: '', calls }
  return { delayMs, text: /^SAY (.*)$/m.exec(script)?.[1] }
}
