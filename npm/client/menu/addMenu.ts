import { call } from '../data/api.ts'
import { revision } from '../data/revision.ts'
import { showError } from '../data/useAction.ts'
import { openConversation } from '../host/slots.ts'
import { isBlank } from '../host/titles.ts'
import type { ClientContext } from '../host/types.ts'
import { toast } from '../data/toast.ts'
import { HostMenu } from './HostMenu.ts'
import './menu.css'
import { promptsSource } from './promptsSource.ts'
import { toolsSource } from './toolsSource.ts'
import type { MenuServices } from './types.ts'

export function addMenu(ctx: ClientContext): void {
  ctx.inject(['inputTriggers', 'sessions'], (inner) => {
    const services = inner as ClientContext & MenuServices
    const tools = toolsSource(services)
    inner.effect(() => services.inputTriggers.registerSource(tools))
    inner.effect(() => services.inputTriggers.registerSource(promptsSource(services)))
    inner.effect(() => revision.subscribe(tools.reload))
  })
  // The event by which the shim tells the page that a conversation's skills have changed.
  ctx.inject(['inputTriggers', 'sessions', 'remote'], (inner) => {
    const services = inner as ClientContext & MenuServices
    inner.effect(() =>
      inner.remote.$on('agent-preset/selected', (id) => {
        const current = openConversation(services.sessions.list.getSnapshot())
        // After the host's own listener, which drops the list, whichever of the two was added first.
        if (current && id === current) queueMicrotask(() => new HostMenu(services, current).askAgainForSkills())
      }),
    )
  })
}

/**
 * The host sends no token along with a typed command, so the page that typed one finishes it with its own pass.
 * Before a conversation's first message the host shows no outcome either, so a message does.
 */
export function finishCommands(ctx: ClientContext): void {
  ctx.on('command/executed', (session, name, { kind, text }) => {
    if (!/^(scene$|skill-)/.test(name)) return
    const isError = kind === 'error'
    const resumed = isError ? call('command.resume', { session }, { from: 'menu' }) : Promise.resolve(null)
    resumed.then((outcome) => {
      if (outcome) toast({ text: outcome })
      else if (text && isBlank(session)) toast({ text, isError })
    }, showError)
  })
}
