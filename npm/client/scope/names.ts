// The core knows conversations by id and workspaces by path. People know them by the host's titles.
import { useEffect } from 'react'
import type { LayerId } from '../../../index.d.ts'
import { useStrings } from '../host/language.ts'
import { useHost } from '../host/slots.tsx'
import type { Sessions } from '../host/types.ts'
import { strings } from './strings.ts'

let conversations: Sessions['byId'] = {}

/** The host's conversations. Whoever draws with it also keeps `withTitles` up to date. */
export function useConversations(): Sessions['byId'] {
  const current = useHost().useSessions(({ byId }) => byId)
  useEffect(() => void (conversations = current), [current])
  return current
}

/** A message from the core, with each conversation's title in place of its id. */
export function withTitles(message: string): string {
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
