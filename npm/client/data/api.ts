import type { Args, OpName, Reply, Value } from '../../../index.d.ts'
import { askForToken, currentPass } from './pass.ts'
import { piecesOf } from './pieces.ts'
import { currentLanguage, defineStrings } from '../host/language.ts'
import { openNow, withTitles } from '../host/titles.ts'

const strings = defineStrings({
  unreachable: ['DSH did not answer. Check that it is still running.', 'DSH 没有响应，请确认它仍在运行。'],
  cancelled: ['Cancelled.', '已取消。'],
  noToken: ['Nothing was done, as this needs the access token.', '此操作需要访问令牌，因此未执行。'],
})

export const UNREACHABLE = 'http.unreachable'

export class ApiError extends Error {
  readonly code: string

  constructor(code: string, message: string) {
    super(message)
    this.code = code
  }
}

export interface CallOptions {
  from?: 'panel' | 'menu'
  signal?: AbortSignal
  /** Given by `useJob`. */
  job?: string
  /** The same request will be made again, so only what changed in its answer need be sent. */
  isRepeated?: boolean
}

/**
 * Runs an operation, after asking for the access token if it needs one.
 * It rejects with an `ApiError` whose message is in the page's language.
 */
export async function call<Op extends OpName>(op: Op, args: Args<Op>, options: CallOptions = {}): Promise<Value<Op>> {
  const body = JSON.stringify({ op, args })
  let reply = await post<Value<Op>>(body, options)
  if (!reply.ok && reply.error.code === 'access.needed') {
    if (!(await askForToken())) throw new ApiError('access.needed', strings.now('noToken'))
    reply = await post(body, options)
  }
  if (!reply.ok) throw new ApiError(reply.error.code, withTitles(reply.error.message))
  return reply.value
}

function post<T>(body: string, { from = 'panel', job = '', signal, isRepeated }: CallOptions): Promise<Reply<T>> {
  const held = isRepeated ? piecesOf(body) : undefined
  const headers = {
    'content-type': 'application/json',
    'x-dsh-plugin': 'dsh-toolroom',
    'x-toolroom-from': from,
    'x-toolroom-have': held?.have ?? '',
    'x-toolroom-job': job,
    'x-toolroom-language': currentLanguage(),
    'x-toolroom-pass': currentPass(),
    // The menu acts on the conversation that it was opened in.
    ...(from === 'panel' && { 'x-toolroom-viewing': encodeURIComponent(openNow() ?? '') }),
  }
  // Relative, because the desktop app serves its page from a scheme of its own.
  return fetch('dsh-toolroom/api', { method: 'POST', headers, body, signal })
    .then((response) => response.json())
    .then((reply): Reply<T> => (held && reply.pieces ? JSON.parse(held.join(reply.pieces)) : reply))
    .catch(() => {
      throw signal?.aborted
        ? new ApiError('job.cancelled', strings.now('cancelled'))
        : new ApiError(UNREACHABLE, strings.now('unreachable'))
    })
}
