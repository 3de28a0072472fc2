// What a request spends on each thing, in bytes as the model service received them.
import type { ModelRequest } from './model.ts'
import { ourMessages } from './world.ts'

const bytesOf = (texts: string[]): number => Buffer.byteLength(texts.join(''))

/** The schemas of the tools whose names match. */
export function schemaBytes({ body, tools }: ModelRequest, names = /^mcp__/): number {
  return bytesOf((body.tools ?? []).filter((_, at) => names.test(tools[at]!)).map((tool) => JSON.stringify(tool)))
}

export function messageBytes(request: ModelRequest, domain = ''): number {
  return bytesOf(ourMessages(request, domain))
}

export function catalogBytes({ texts }: ModelRequest): number {
  return bytesOf(texts.filter((text) => text.includes('<available_skills>')))
}

/** Whether a request only adds to the one before it, which is what a provider's prompt cache needs. */
export function continues(before: ModelRequest, after: ModelRequest): boolean {
  const start = ({ body: { system, tools, messages } }: ModelRequest): string =>
    JSON.stringify([system, tools, messages.slice(0, before.body.messages.length)])
  return start(before) === start(after)
}
