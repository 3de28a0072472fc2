// POST /dsh-toolroom/api: the entrance for the panel, the `/` menu and scripts.
import type { IncomingMessage, ServerResponse } from 'node:http'
import type { Caller, Reply } from '../../../index.d.ts'
import { rejectionOf } from '../compat/admission.ts'
import type { Context } from '../compat/types.ts'
import type { PluginConfig } from '../config.ts'
import { type Core, describe } from '../core.ts'

type Answer = [status: number, reply: Reply<unknown>]

export function serveApi(ctx: Context, core: Core, config: PluginConfig): void {
  async function answer(req: IncomingMessage, signal: AbortSignal): Promise<Answer> {
    const rejection = rejectionOf(ctx, req)
    if (rejection) return refuse(rejection, 'http.refused', 'DSH did not admit this request. Open DSH by its own URL.')
    if (req.method !== 'POST') return refuse(405, 'http.method', 'Use POST.')
    // A page of another site cannot send this header without a preflight, which is never granted.
    if (req.headers['x-dsh-plugin'] !== 'dsh-toolroom') {
      return refuse(403, 'http.refused', 'Send the header "x-dsh-plugin: dsh-toolroom".')
    }
    const body = await readBody(req, config.maxRequestBytes)
    if (body === undefined) return refuse(413, 'limit.exceeded', `The request is over ${config.maxRequestBytes} bytes.`)
    const { op, args } = (JSON.parse(body) ?? {}) as { op?: unknown; args?: unknown }
    if (typeof op !== 'string') return refuse(400, 'http.invalid', 'Send {"op": "<name>", "args": {}}.')
    return [200, await core.reply(op, args, callerOf(req), { signal })]
  }

  async function handler(req: IncomingMessage, res: ServerResponse): Promise<void> {
    const abandoned = new AbortController()
    res.once('close', () => abandoned.abort())
    const [status, reply] = await answer(req, abandoned.signal).catch((cause: unknown) =>
      // A parser's message quotes the body, which may hold a secret.
      refuse(400, 'http.invalid', cause instanceof SyntaxError ? 'The body is not JSON.' : describe(cause)),
    )
    res.writeHead(status, { 'content-type': 'application/json; charset=utf-8', 'cache-control': 'no-store' })
    res.end(JSON.stringify(reply))
  }

  ctx.effect(() => ctx.webServer.register({ kind: 'exact', path: '/dsh-toolroom/api', handler }))
}

function refuse(status: number, code: string, message: string): Answer {
  return [status, { ok: false, error: { code, message } }]
}

function callerOf({ headers }: IncomingMessage): Caller {
  const from = headers['x-toolroom-from']
  return {
    actor: from === 'panel' || from === 'menu' ? from : 'script',
    language: headers['x-toolroom-language'] === 'zh' ? 'zh' : 'en',
  }
}

/** The body as text, or `undefined` as soon as it is known to be over the limit. */
async function readBody(req: IncomingMessage, limit: number): Promise<string | undefined> {
  if (Number(req.headers['content-length']) > limit) return undefined
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of req.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    size += chunk.length
    if (size > limit) return undefined
    chunks.push(chunk)
  }
  return new TextDecoder().decode(Buffer.concat(chunks))
}
