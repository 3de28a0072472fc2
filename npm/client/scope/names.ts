// The core knows conversations by id and workspaces by path. People know them by the host's titles.
import type { LayerId } from '../../../index.d.ts'
import { useStrings } from '../host/language.ts'
import { useHost } from '../host/slots.tsx'
import type { ClientContext, Sessions } from '../host/types.ts'
import type { MenuServices } from '../menu/types.ts'
import { strings } from './strings.ts'

let sessions: MenuServices['sessions'] | undefined

/** Lets `withTitles` read the host's list, from outside any component. */
export function followTitles(ctx: ClientContext): void {
  ctx.inject(['sessions'], (inner) => void (sessions = inner.get('sessions')))
}

export function useConversations(): Sessions['byId'] {
  return useHost().useSessions(({ byId }) => byId)
}

/** A message from the core, with each conversation's title in place of its id. */
export function withTitles(message: string): string {
  const conversations = sessions?.list.getSnapshot().byId ?? {}
  return message.replace(/(?<=conversation |对话 )[\w-]{8,}/g, (id) =>
    conversations[id]?.title ? `“${conversations[id].title}”` : id,
  )
}

export function useLayerName(): (layer: LayerId) => string {
  const t = useStrings(strings)
  const byId = useConversations()
  const workspaces = useHost().useWorkspaces(({ items }) => items)
  return (layer) => {
    if (layer === 'global') return t('global')
    if ('session' in layer) {
      return t('conversationNamed', {
        name: byId[layer.session]?.title || t('untitled', { id: layer.session.slice(-6) }),
      })
    }
    const known = workspaces.find(({ path }) => path.toLowerCase() === layer.workspace.toLowerCase())
    return t('workspaceNamed', { name: known?.title || layer.workspace })
  }
}
