// The core knows conversations by id. People know them by the host's titles.
import { defineStrings } from './language.ts'
import { openConversation } from './slots.ts'
import type { ClientContext, Sessions } from './types.ts'

const strings = defineStrings({ untitled: ['Untitled ({id})', '未命名（{id}）'] })

let sessions: { list: { getSnapshot(): Sessions } } | undefined

/** Lets `withTitles` read the host's list, from outside any component. */
export function followTitles(ctx: ClientContext): void {
  ctx.inject(['sessions'], (inner) => void (sessions = inner.get('sessions')))
}

function conversations(): Sessions['byId'] {
  return sessions?.list.getSnapshot().byId ?? {}
}

export function isBlank(session: string): boolean {
  return conversations()[session]?.blank === true
}

export function titleOf(session: string, byId = conversations()): string {
  return byId[session]?.title || strings.now('untitled', { id: session.slice(-6) })
}

export function openNow(): string | undefined {
  return sessions && openConversation(sessions.list.getSnapshot())
}

/** A message from the core, with a title in place of each conversation's id that it quotes. */
export function withTitles(message: string): string {
  return message.replace(/(?<=“)[\w-]+(?=”)/g, (word) => (Object.hasOwn(conversations(), word) ? titleOf(word) : word))
}
