import { createContext, useContext } from 'react'
import type { ClientContext, Sessions, SlotProps } from './types.ts'

export const HostContext = createContext<(SlotProps & { ctx: ClientContext }) | null>(null)

/** The host's services, and the props of the slot that we are drawn in. */
export function useHost(): SlotProps & { ctx: ClientContext } {
  return useContext(HostContext)!
}

export function openConversation({ current, byId }: Sessions): string | undefined {
  return current ?? Object.values(byId).find((row) => row?.retainedBy?.mainView)?.id
}

/** The conversation that the slot belongs to or, outside one, the one that is open. */
export function useCurrentConversation(): { id: string; workspace?: string } | undefined {
  const { sessionId, useSessions } = useHost()
  const id = useSessions((sessions) => sessionId ?? openConversation(sessions))
  const workspace = useSessions(({ byId }) => (id ? byId[id]?.cwd : undefined))
  return id ? { id, workspace } : undefined
}
