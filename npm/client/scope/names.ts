// The core knows conversations by id and workspaces by path. People know them by the host's titles.
import type { LayerId } from '../../../index.d.ts'
import { useStrings } from '../host/language.ts'
import { useHost } from '../host/slots.ts'
import { titleOf } from '../host/titles.ts'
import type { Sessions } from '../host/types.ts'

import { strings } from './strings.ts'

export function useConversations(): Sessions['byId'] {
  return useHost().useSessions(({ byId }) => byId)
}

export function useLayerName(): (layer: LayerId) => string {
  const t = useStrings(strings)
  const byId = useConversations()
  const workspaces = useHost().useWorkspaces(({ items }) => items)
  return (layer) => {
    if (layer === 'global') return t('global')
    if ('session' in layer) return t('conversationNamed', { name: titleOf(layer.session, byId) })
    const known = workspaces.find(({ path }) => path.toLowerCase() === layer.workspace.toLowerCase())
    return t('workspaceNamed', { name: known?.title || layer.workspace })
  }
}
