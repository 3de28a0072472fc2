// POST /dsh-toolroom/api: the entrance for the panel, the `/` menu and scripts.
import type { IncomingMessage, ServerResponse } from 'node:http'
import type { Caller } from '../../../index.d.ts'
import { rejectionOf } from '../compat/admission.ts'
import type { Context } from '../compat/types.ts'
import type { PluginConfig } from '../config.ts'
import type { Core } from '../core.ts'
import { HAVE_HEADER, inPieces } from './pieces.ts'
import { type Answer, refuse } from './refusals.ts'
import { callerOf, readBody } from './request.ts'

/** How the core's reply to a body that is not `{op, args}` begins. */
const MALFORMED = '{"ok":false,"error":{"code":"http.invalid"'

export function serveApi(ctx: Context, core: Core, config: PluginConfig): void {
  const jobs = new Map<string, AbortController>()
  core.addTask('job.abort', ({ id }) => void jobs.get(id)?.abort())

  async function hasRightToken({ token }: Caller): Promise<boolean> {
    return token !== undefined && Boolean((await core.call('access.signIn', { token }).catch(() => undefined))?.pass)
  }

  serve(ctx, async (req, caller, stop) => {
    const rejection = rejectionOf(ctx, req)
    if (rejection && !(await hasRightToken(caller))) return [rejection, refuse('notAdmitted', caller)[1]]
    if (req.method !== 'POST') return refuse('method', caller)
    // A page of another site cannot send this header without a preflight, which is never granted.
    if (req.headers['x-dsh-plugin'] !== 'dsh-toolroom') return refuse('header', caller)
    const body = await readBody(req, config.maxRequestBytes)
    if (body === undefined) return refuse('tooLarge', caller, config.maxRequestBytes)
    if (caller.actor !== 'script' && caller.language) core.pageLanguage = caller.language
    if (caller.job) jobs.set(caller.job, stop)
    const reply = await core.exchange(body, caller, { signal: stop.signal })
    if (caller.job) jobs.delete(caller.job)
    const have = req.headers[HAVE_HEADER]
    const pieces = typeof have === 'string' && have && inPieces(reply.toString(), have)
    if (pieces) return [200, pieces]
    return [reply.slice(0, MALFORMED.length).toString() === MALFORMED ? 400 : 200, reply]
  })
}

/** The host still loads the browser half, which needs to be told why nothing works. */
export function serveSwitchedOff(ctx: Context): void {
  serve(ctx, async (_, caller) => refuse('switchedOff', caller))
}

type Answerer = (req: IncomingMessage, caller: Caller, stop: AbortController) => Promise<Answer>

function serve(ctx: Context, answer: Answerer): void {
  async function handler(req: IncomingMessage, res: ServerResponse): Promise<void> {
    const [caller, stop] = [callerOf(req), new AbortController()]
    res.once('close', () => stop.abort())
    const [status, reply] = await answer(req, caller, stop).catch(() => refuse('incomplete', caller))
    res.writeHead(status, { 'content-type': 'application/json; charset=utf-8', 'cache-control': 'no-store' })
    res.end(reply)
  }
  ctx.effect(() => ctx.webServer.register({ kind: 'exact', path: '/dsh-toolroom/api', handler }))
}
