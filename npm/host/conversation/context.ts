// Adds our messages to a step. The conversation's own log says what it has, which holds after compaction and restarts.
import { createHash } from 'node:crypto'
import type { SentMessage } from '../../../index.d.ts'
import { isOurs, ourMessage } from '../compat/messages.ts'
import type { Agent, Block, Message } from '../compat/types.ts'
import type { Core } from '../core.ts'

const summaries = new WeakMap<Message, SentMessage>()

export async function addContext(core: Core, agent: Agent, entering: Message[]): Promise<Message[]> {
  const fromHost = entering
    .filter(({ source }) => source?.kind === 'agent-instructions')
    .flatMap(({ content, source }) =>
      content.map((block) => ({ block, paths: source?.changes?.map((c) => c.path) ?? [] })),
    )
  const held = { session: agent.id, sent: agent.session.deriveMessages().filter(isOurs).map(summarise) }
  const needsAdmission = fromHost.length > 0 || entering.some(isCatalog)
  if (!needsAdmission && core.check('conversation.hasContext', held)) return entering
  const due = await core.call('conversation.context', {
    ...held,
    instructions: fromHost.map(({ block, paths }) => ({ text: block.text ?? '', paths })),
  })

  const rewritten = new Map<Block, Block>()
  for (const [index, { block }] of fromHost.entries()) {
    const text = due.instructions[index]
    if (block.text && text !== block.text) rewritten.set(block, { ...block, text })
  }
  const admit = (message: Message): Message =>
    message.content.some((block) => rewritten.has(block))
      ? { ...message, content: message.content.map((block) => rewritten.get(block) ?? block) }
      : message
  const allowed = entering.filter((message) => due.admitsSkills || !isCatalog(message))
  return [...allowed.map(admit), ...due.messages.map((text) => ourMessage(agent, text))]
}

export function withoutSkills(messages: Message[]): Message[] {
  return messages.filter((message) => !isCatalog(message) && message.source?.kind !== 'skill-invocation')
}

function isCatalog({ source }: Message): boolean {
  return source?.kind === 'skill-catalog'
}

function summarise(message: Message): SentMessage {
  let summary = summaries.get(message)
  if (!summary) {
    const text = message.content[0]?.text ?? ''
    summary = { head: text.slice(0, 100), digest: createHash('sha256').update(text).digest('hex') }
    summaries.set(message, summary)
  }
  return summary
}
