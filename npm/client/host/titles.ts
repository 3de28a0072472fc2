// The core knows conversations by id. People know them by the host's titles.
import type { LayerId } from '../../../index.d.ts'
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
  return sessions?.list.getSnapshot().byId[session]?.title ?? session
}

/** A message from the core, with each conversation's title in place of its id. */
export function withTitles(message: string): string {
  const conversations = sessions?.list.getSnapshot().byId ?? {}
  return message.replace(/(?<=conversation |对话 )[\w-]{8,}/g, (id) =>
    conversations[id]?.title ? `“${conversations[id].title}”` : id,
  )
}

/** The core calls a change's own conversation "this" one, which to the reader is the one that is open. */
export function asSeenHere(receipt: string, layer?: LayerId | null): string {
  const all = sessions?.list.getSnapshot()
  if (!all || !layer || layer === 'global' || !('session' in layer) || layer.session === openConversation(all))
    return receipt
  const title = `“${titleOf(layer.session)}”`
  return receipt.replace(/this conversation|此对话/, (words) => `${words.replace(/^this |^此/, '')} ${title}`)
}
