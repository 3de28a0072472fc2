import type { ReactNode } from 'react'
import { closePage } from '../data/overlay.ts'
import { useStrings } from '../host/language.ts'
import { useHost } from '../host/slots.ts'
import { openConversation } from '../sessions/host-sessions.ts'
import { strings } from './strings.ts'

/** Leads to the conversation that a note was learned in. */
export function ConversationLink({ id }: { id: string }): ReactNode {
  const [t, { ctx, close = closePage }] = [useStrings(strings), useHost()]
  return (
    <button type="button" className="tr-link" onClick={() => openConversation(ctx, id).then(() => close())}>
      {t('openConversation')}
    </button>
  )
}
