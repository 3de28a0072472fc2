import { createStore } from './store.ts'

/** Grows whenever the data may have changed. Every query on screen follows it. */
export const revision = createStore(0)

export function refresh(): void {
  revision.set(revision.get() + 1)
}
