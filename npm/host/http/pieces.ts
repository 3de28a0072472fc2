// Cuts a long answer where its rows say, so that a change to one row changes one piece.
import { createHash } from 'node:crypto'

export const HAVE_HEADER = 'x-toolroom-have'
const LONG = 4096
const ROWS_PER_PIECE = 24
const MAX_PIECE = 24_000
/** Between two objects of a list or a map, or two strings of a list. */
const BETWEEN_ROWS = /\},\{|\},(?="[^"]*":\{)|","(?=[^"]*",")/g

/** `undefined` for an answer that is better sent as it is. */
export function inPieces(answer: string, have: string): string | undefined {
  if (answer.length < LONG) return undefined
  const [held, pieces] = [new Set(have.split(' ')), [] as string[][]]
  function cut(start: number, end: number): void {
    const text = answer.slice(start, end)
    const hash = createHash('sha1').update(text).digest('base64url').slice(0, 12)
    pieces.push(held.has(hash) ? [hash] : [hash, text])
  }
  let start = 0
  for (const { index: at } of answer.matchAll(BETWEEN_ROWS)) {
    // A row starts with its name, which stays when its state changes or another row comes before it.
    let mark = 0
    for (let char = at; char < Math.min(at + 48, answer.length); char++)
      mark = (mark * 31 + answer.charCodeAt(char)) % 65_521
    if (mark % ROWS_PER_PIECE !== 0 && at - start < MAX_PIECE) continue
    cut(start, at)
    start = at
  }
  cut(start, answer.length)
  return JSON.stringify({ pieces })
}
