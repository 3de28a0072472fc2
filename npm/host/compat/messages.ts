// A message source that the host does not know makes the conversation unopenable, now or after an upgrade.
import type { ToolFormat } from '../../../index.d.ts'
import type { Agent, Message } from './types.ts'

const PLUGIN = 'dsh-toolroom'

export function ourMessage(agent: Agent, text: string): Message {
  const origin = hasNewerLog(agent) ? { kind: `plugin:${PLUGIN}` } : { kind: 'plugin', plugin: PLUGIN }
  const source = { ...origin, form: 'instructions' }
  return { id: crypto.randomUUID(), role: 'user', content: [{ type: 'text', text }], source }
}

/** The hosts that write the newer log also talk to DeepSeek in the newer protocol. */
export function toolFormat(agent: Agent): ToolFormat {
  return hasNewerLog(agent) ? 'messages' : 'chat-completions'
}

function hasNewerLog(agent: Agent): boolean {
  return agent.session.header.version >= 4
}

export function isOurs({ source }: Message): boolean {
  return source?.kind === `plugin:${PLUGIN}` || source?.plugin === PLUGIN
}
