// The core knows conversations by id. People know them by the host's titles.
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
  return sessions?.list.getSnapshot().byId[session]?.title ?? session
}

/** A message from the core, with each conversation's title in place of its id. */
export function withTitles(message: string): string {
  const conversations = sessions?.list.getSnapshot().byId ?? {}
  return message.replace(/(?<=conversation |对话 )[\w-]{8,}/g, (id) =>
    conversations[id]?.title ? `“${conversations[id].title}”` : id,
  )
}
