import type { Args, OpName, Reply, Value } from '../../../index.d.ts'
import { currentLanguage, defineStrings } from '../host/language.ts'

const strings = defineStrings({
  unreachable: ['DSH did not answer. Check that it is still running.', 'DSH 没有响应，请确认它仍在运行。'],
})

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
}

/** Runs an operation. It rejects with an `ApiError` whose message is in the page's language. */
export async function call<Op extends OpName>(op: Op, args: Args<Op>, options: CallOptions = {}): Promise<Value<Op>> {
  const headers = {
    'content-type': 'application/json',
    'x-dsh-plugin': 'dsh-toolroom',
    'x-toolroom-from': options.from ?? 'panel',
    'x-toolroom-language': currentLanguage(),
  }
  // Relative, because the desktop app serves its page from a scheme of its own.
  const reply = await fetch('dsh-toolroom/api', {
    method: 'POST',
    headers,
    body: JSON.stringify({ op, args }),
    signal: options.signal,
  })
    .then((response) => response.json() as Promise<Reply<Value<Op>>>)
    .catch(() => {
      throw new ApiError('http.unreachable', strings.now('unreachable'))
    })
  if (!reply.ok) throw new ApiError(reply.error.code, reply.error.message)
  return reply.value
}
