// The host page's own list of conversations.
import type { ClientContext } from '../host/types.ts'

interface HostSessions {
  refresh?(): Promise<unknown>
  open?(id: string): void
}

/** Has the sidebar reload after an import or a deletion, of which the host itself tells it nothing. */
export function followSessionList(ctx: ClientContext): void {
  ctx.inject(['remote'], (inner) => {
    const reload = (from: unknown): unknown => from === 'dsh-toolroom-sessions' && reloadSessions(inner)
    inner.effect(() => inner.remote.$on('settings/document-updated', reload))
  })
}

export async function openConversation(ctx: ClientContext, id: string): Promise<void> {
  await reloadSessions(ctx)
  const navigation = ctx.get<{ openSession(id: string): void }>('uiWorkspace')
  if (navigation) navigation.openSession(id)
  else ctx.get<HostSessions>('sessions')?.open?.(id)
}

async function reloadSessions(ctx: ClientContext): Promise<void> {
  await ctx
    .get<HostSessions>('sessions')
    ?.refresh?.()
    .catch(() => {})
}
