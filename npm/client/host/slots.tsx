import { type ComponentType, createContext, type ReactNode, useContext } from 'react'
import { Boundary } from '../ui/Boundary.tsx'
import { currentLanguage, LanguageContext, NAMESPACE } from './language.ts'
import type { ClientContext, Sessions, SlotProps } from './types.ts'

const HostContext = createContext<(SlotProps & { ctx: ClientContext }) | null>(null)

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

/** Draws a component in one of the host's slots. Nothing happens on a host that lacks the slot. */
export function mountInSlot(ctx: ClientContext, slot: string, options: object, Component: ComponentType): void {
  // Naming our locale namespace makes the host draw this again when the language changes.
  function Root(props: SlotProps): ReactNode {
    return (
      <HostContext.Provider value={{ ...props, ctx }}>
        <LanguageContext.Provider value={currentLanguage()}>
          <Boundary>
            <Component />
          </Boundary>
        </LanguageContext.Provider>
      </HostContext.Provider>
    )
  }
  ctx.slots.inject(slot, () => ctx.slots.register({ name: slot, locale: NAMESPACE, ...options }, Root))
}
