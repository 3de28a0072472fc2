// Adds our messages to a step. The conversation's own log says what it has, which holds after compaction and restarts.
import { createHash } from 'node:crypto'
import type { SentMessage } from '../../../index.d.ts'
import { isOurs, ourMessage } from '../compat/messages.ts'
import type { Agent, Message } from '../compat/types.ts'
import type { Core } from '../core.ts'

const SAID_CHARS = 2000

const summaries = new WeakMap<Message, SentMessage>()

/** Whether `addContext` would change nothing. */
export function lacksNothing(core: Core, agent: Agent, entering: Message[]): boolean {
  if (entering.some((message) => isInstruction(message) || isCatalog(message))) return false
  const sent = logOf(agent).map(summarise)
  return core.check('conversation.hasContext', { session: agent.id, sent, isSpoken: !!saidIn(entering) })
}

export async function addContext(core: Core, agent: Agent, entering: Message[]): Promise<Message[]> {
  const fromHost = entering
    .filter(isInstruction)
    .flatMap(({ content, source }) =>
      content.map((block) => ({ block, paths: source?.changes?.map((c) => c.path) ?? [] })),
    )
  const [log, newCatalog] = [logOf(agent), entering.findLast(isCatalog)]
  const entries = (newCatalog ?? log.findLast(isCatalog))?.source?.entries
  const due = await core.call('conversation.context', {
    session: agent.id,
    sent: log.map(summarise),
    said: saidIn(entering),
    instructions: fromHost.map(({ block, paths }) => ({ text: block.text ?? '', paths })),
    catalog: (newCatalog || entries) && {
      entries: entries?.map(({ name, description }) => [name, description]) ?? [],
      entering: newCatalog && textOf(newCatalog),
    },
  })

  const rewritten = new Map(fromHost.map(({ block }, index) => [block, due.instructions[index]]))
  function admit(message: Message): Message[] {
    if (message === newCatalog)
      return due.admitsSkills ? [{ ...message, content: [{ type: 'text', text: due.catalog! }] }] : []
    if (!message.content.some((block) => block.text && rewritten.has(block))) return [message]
    const content = message.content.map((block) => (block.text ? { ...block, text: rewritten.get(block) } : block))
    const left = content.filter(({ text }) => text !== '')
    return left.length > 0 ? [{ ...message, content: left }] : []
  }
  return [...entering.flatMap(admit), ...due.messages.map((text) => ourMessage(agent, text))]
}

export function saidIn(messages: Message[]): string | undefined {
  const typed = messages.findLast(({ source }) => source?.kind === 'user')
  return typed && textOf(typed).slice(0, SAID_CHARS).toWellFormed()
}

function textOf({ content }: Message): string {
  return content.map(({ text = '' }) => text).join('')
}

export function withoutSkills(messages: Message[]): Message[] {
  return messages.filter((message) => !isCatalog(message) && message.source?.kind !== 'skill-invocation')
}

function logOf(agent: Agent): Message[] {
  return agent.session.deriveMessages().filter((message) => isOurs(message) || isCatalog(message))
}

function isInstruction({ source }: Message): boolean {
  return source?.kind === 'agent-instructions'
}

function isCatalog({ source }: Message): boolean {
  return source?.kind === 'skill-catalog'
}

function summarise(message: Message): SentMessage {
  let summary = summaries.get(message)
  if (!summary) {
    const text = textOf(message)
    const digest = createHash('sha256').update(text).digest('hex')
    summary = { head: text.slice(0, 100), digest, isCatalog: isCatalog(message) }
    summaries.set(message, summary)
  }
  return summary
}
