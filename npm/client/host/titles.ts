// The core knows conversations by id. People know them by the host's titles.
import { openConversation } from './slots.ts'
import type { ClientContext, Sessions } from './types.ts'

let sessions: { list: { getSnapshot(): Sessions } } | undefined

/** Lets `withTitles` read the host's list, from outside any component. */
export function followTitles(ctx: ClientContext): void {
  ctx.inject(['sessions'], (inner) => void (sessions = inner.get('sessions')))
}

export function isBlank(session: string): boolean {
  return sessions?.list.getSnapshot().byId[session]?.blank === true
}

export function titleOf(session: string): string {
  return sessions?.list.getSnapshot().byId[session]?.title || session
}

export function openNow(): string | undefined {
  return sessions && openConversation(sessions.list.getSnapshot())
}

/** A message from the core, with a title in place of each conversation's id that it quotes. */
export function withTitles(message: string): string {
  return message.replace(/(?<=“)[\w-]+(?=”)/g, titleOf)
}
