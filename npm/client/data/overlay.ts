import { createStore } from './store.ts'

/** The panel is open as a full page over a host that has no pages of its own. */
export const isOverlayOpen = createStore(false)

export function closePage(): void {
  isOverlayOpen.set(false)
}

/** What the Discover dialog opens with, while it is open. */
export const discovering = createStore<{ query: string; kind?: 'skill' | 'scene' } | undefined>(undefined)
