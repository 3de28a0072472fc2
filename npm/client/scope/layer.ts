import type { LayerId, LayerInfo, LayerRef } from '../../../index.d.ts'
import { createStore, useStore } from '../data/store.ts'
import { useCurrentConversation } from '../host/slots.ts'

/** The layer that the user picked in the panel. Until then, it is the global one. */
export const pickedLayer = createStore<LayerRef | undefined>(undefined)

/** Where a change made from the open conversation goes. */
export function useChatLayer(): LayerRef {
  const conversation = useCurrentConversation()
  return conversation ? { chat: conversation.id, workspace: conversation.workspace } : 'global'
}

/** The layer that the panel shows and edits. */
export function useLayer(): LayerRef {
  return useStore(pickedLayer) ?? 'global'
}

/** What is known of that layer. The picker keeps it fresh, so that no row needs a request of its own. */
export const shownLayer = createStore<LayerInfo | undefined>(undefined)

export function layerKey(layer: LayerId): string {
  return JSON.stringify(layer)
}
