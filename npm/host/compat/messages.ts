// A message source that the host does not know makes the conversation unopenable, now or after an upgrade.
import type { Agent, Message } from './types.ts'

const PLUGIN = 'dsh-toolroom'

export function ourMessage(agent: Agent, text: string): Message {
  const origin = agent.session.header.version >= 4 ? { kind: `plugin:${PLUGIN}` } : { kind: 'plugin', plugin: PLUGIN }
  const source = { ...origin, form: 'instructions' }
  return { id: crypto.randomUUID(), role: 'user', content: [{ type: 'text', text }], source }
}

export function isOurs({ source }: Message): boolean {
  return source?.kind === `plugin:${PLUGIN}` || source?.plugin === PLUGIN
}
