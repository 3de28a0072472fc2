// Long answers come in pieces, and a piece that the page already has is not sent again.
const KEPT_ANSWERS = 24

/** The pieces of the last answer to each request, by their hashes. */
const held = new Map<string, Map<string, string>>()

export interface Pieces {
  /** For the request's header. */
  have: string
  /** The whole answer. A piece without a text is one that was named in `have`. */
  join(pieces: [hash: string, text?: string][]): string
}

export function piecesOf(request: string): Pieces {
  const had = held.get(request) ?? new Map<string, string>()
  return {
    have: ['-', ...had.keys()].slice(0, 800).join(' '),
    join(pieces) {
      const texts = pieces.map(([hash, text]): [string, string] => [hash, text ?? had.get(hash)!])
      held.delete(request)
      held.set(request, new Map(texts))
      if (held.size > KEPT_ANSWERS) held.delete(held.keys().next().value!)
      return texts.map(([, text]) => text).join('')
    },
  }
}
