import type { ComponentType, ReactNode } from 'react'
import { currentLanguage, LanguageContext, NAMESPACE } from '../host/language.ts'
import { HostContext } from '../host/slots.ts'
import type { ClientContext, SlotProps } from '../host/types.ts'
import { Boundary } from './Boundary.tsx'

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
