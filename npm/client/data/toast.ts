import { createStore } from './store.ts'

export interface Toast {
  text: string
  isError?: boolean
  /** A second button. */
  offer?: { label: string; run(): unknown }
  action?: { label: string; run(): unknown }
}

export const currentToast = createStore<Toast | undefined>(undefined)

/** Shows a short message in place of the last one. */
export function toast(next: Toast): void {
  currentToast.set(next)
}

/** Gives a toast a button, unless another has taken its place. */
export function amendToast(shown: Toast, action: Toast['action']): void {
  if (currentToast.get() === shown) currentToast.set({ ...shown, action })
}

/** Counts the picks in the `/` menu that were undone from their message. */
export const undonePicks = createStore(0)
