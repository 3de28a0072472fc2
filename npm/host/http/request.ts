// Reading an HTTP request: who sent it, and its body.
import type { IncomingMessage } from 'node:http'
import { unescape } from 'node:querystring'
import type { Caller } from '../../../index.d.ts'

export function callerOf({ headers }: IncomingMessage): Caller {
  const header = (name: string): string | undefined => headers[name]?.toString() || undefined
  const [from, token, viewing] = [header('x-toolroom-from'), header('x-dsh-token'), headers['x-toolroom-viewing']]
  return {
    actor: from === 'panel' || from === 'menu' ? from : 'script',
    viewing: typeof viewing === 'string' ? unescape(viewing) : undefined,
    language: header('x-toolroom-language') === 'zh' ? 'zh' : 'en',
    // Node reads a header's bytes as Latin-1, and a token may be in any script.
    token: token && Buffer.from(token, 'latin1').toString(),
    pass: header('x-toolroom-pass'),
    job: header('x-toolroom-job'),
  }
}

/** The body in the pieces that it came in, or `undefined` as soon as it is known to be over the limit. */
export async function readBody(req: IncomingMessage, limit: number): Promise<Buffer[] | undefined> {
  if (Number(req.headers['content-length']) > limit) return undefined
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of req.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    size += chunk.length
    if (size > limit) return undefined
    chunks.push(chunk)
  }
  return chunks
}
