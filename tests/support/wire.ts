// How each generation of the host's page talks to its server.
import { once } from 'node:events'

export interface Content {
  text?: string
  content?: Content[]
}

export interface SessionEvent {
  type: string
  data: { message?: { content: Content[] }; reason?: { kind: string } }
}

export interface Approval {
  toolName: string
  reason?: string
}

export interface Question {
  id: string
  question: string
  options: { label: string }[]
}

export interface Watcher {
  event(event: SessionEvent): void
  /** Returns the outcome: `allowed-once` or `rejected`. */
  approval(request: Approval): string
  answer(questions: Question[]): { answers: { id: string; selected: string[] }[] }
  fail(error: unknown): void
}

export interface Link {
  origin: string
  headers: Record<string, string>
  post(path: string, body: unknown): Promise<Response>
  rpc<T>(method: string, payload?: unknown): Promise<T>
}

export interface Wire {
  create(request: object): Promise<{ sessionId: string }>
  prompt(sessionId: string, content: object[]): Promise<unknown>
  cancel(sessionId: string): Promise<unknown>
  command(sessionId: string, line: string): Promise<{ result: { kind: string; text?: string } } | undefined>
  /** Resolves, once events flow, to a function that stops watching. */
  watch(sessionId: string, watcher: Watcher): Promise<() => void>
  close(): void
}

/** 0.1: one socket that carries the events of every conversation. */
export async function speakOld(link: Link): Promise<Wire> {
  const watchers = new Map<string, Watcher>()
  const socket = await openSocket(link, '/api/events.mux', watchers)
  socket.addEventListener('message', ({ data }) => {
    const { rpcId, payload } = JSON.parse(data)
    const { sessionId, approvalId, type } = payload
    const watcher = watchers.get(sessionId)
    if (type === 'session/event') watcher?.event(payload.event)
    if (!watcher || !['approval/requested', 'question/requested'].includes(type)) return
    const given = payload.questions
      ? { answer: watcher.answer(payload.questions) }
      : { approvalId, outcome: watcher.approval(payload) }
    const result = { ok: true, value: { sessionId, ...given } }
    link.post('/api/respond', { type: 'client-response', rpcId, result }).catch(watcher.fail)
  })
  return {
    create: (request) => link.rpc('session.create', request),
    prompt: (sessionId, content) => link.rpc('session.prompt', { sessionId, mode: 'queue', content }),
    cancel: (sessionId) => link.rpc('session.cancel', { sessionId }),
    command: (agentId, line) => link.rpc('commands/execute', { args: { agentId, line, images: [] } }),
    async watch(sessionId, watcher) {
      watchers.set(sessionId, watcher)
      return () => watchers.delete(sessionId)
    },
    close: () => socket.close(),
  }
}

interface StreamItem {
  type: string
  event: SessionEvent | string
  clientId: string
  agentId: string
  eventId: string
  request: Approval & { questions?: Question[] }
}

/** 0.2: one socket that carries named streams: `$events`, and one for each watched conversation. */
export async function speakNew(link: Link): Promise<Wire> {
  const watchers = new Map<string, Watcher>()
  const streams = new Map<string, { onItem(item: StreamItem): void; onError(error: Error): void }>()
  const socket = await openSocket(link, '/api/remote.mux', watchers)
  const call = <T>(method: string, args: object): Promise<T> => link.rpc(method, { args })
  socket.addEventListener('message', ({ data }) => {
    const { type, streamId, value, error } = JSON.parse(data)
    if (type === 'item') streams.get(streamId)?.onItem(value)
    if (type === 'error') streams.get(streamId)?.onError(new Error(JSON.stringify(error)))
  })

  function openStream(
    endpoint: string,
    args: object,
    onItem: (item: StreamItem) => void,
    onError: Watcher['fail'],
  ): () => void {
    const streamId = crypto.randomUUID()
    streams.set(streamId, { onItem, onError })
    socket.send(JSON.stringify({ type: 'open', streamId, endpoint, payload: { args } }))
    return () => {
      streams.delete(streamId)
      socket.send(JSON.stringify({ type: 'cancel', streamId }))
    }
  }

  const clientId = await new Promise<string>((ready, failed) => {
    const onItem = (item: StreamItem): void => {
      if (item.type === 'ready') ready(item.clientId)
      const watcher = watchers.get(item.agentId)
      if (item.type !== 'waterfall' || !watcher) return
      const { questions } = item.request
      if (!questions && item.event !== 'approval/request') return
      const outcome = { kind: 'result', value: questions ? watcher.answer(questions) : watcher.approval(item.request) }
      call('$events/result', { clientId, eventId: item.eventId, outcome }).catch(watcher.fail)
    }
    openStream('$events', {}, onItem, failed)
  })

  return {
    create: (request) => call('session/create', { request }),
    prompt: (sessionId, content) =>
      call('session/prompt', { request: { requestId: crypto.randomUUID(), sessionId, mode: 'queue', content } }),
    cancel: (sessionId) => call('session/cancel', { request: { sessionId } }),
    command: (agentId, line) => call('commands/execute', { agentId, line, submittedAttachments: [] }),
    watch: (sessionId, watcher) =>
      new Promise((ready) => {
        const onItem = (item: StreamItem): void => {
          if (item.type === 'event') watcher.event(item.event as SessionEvent)
          if (item.type !== 'snapshot') return
          ready(() => {
            watchers.delete(sessionId)
            cancel()
          })
        }
        watchers.set(sessionId, watcher)
        const cancel = openStream(
          'session/follow',
          { request: { address: { kind: 'session', sessionId } } },
          onItem,
          watcher.fail,
        )
      }),
    close: () => socket.close(),
  }
}

/** If the socket closes, every turn that is still being watched fails. */
async function openSocket({ origin, headers }: Link, path: string, watchers: Map<string, Watcher>): Promise<WebSocket> {
  // Node's WebSocket takes headers, though the DOM's type for it does not say so.
  const options = { headers: headers.cookie ? { cookie: headers.cookie } : {} } as never
  const socket = new WebSocket(origin.replace(/^http/, 'ws') + path, options)
  await once(socket, 'open')
  socket.addEventListener('close', () =>
    watchers.forEach((watcher) => watcher.fail(new Error('the host closed the socket'))),
  )
  return socket
}
