import { createStore } from './store.ts'

/** The panel is open as a full page over a host that has no pages of its own. */
export const isOverlayOpen = createStore(false)

export function closePage(): void {
  isOverlayOpen.set(false)
}
