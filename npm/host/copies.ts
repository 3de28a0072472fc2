// Mounted twice, Toolroom would send every message twice. So the first copy runs, and the others wait their turn.
import type { Context, Fiber } from './compat/types.ts'

/** Lets the running copy hear how many others stand down. */
export type OnCopies = (listener: (count: number) => void) => void

interface Copy {
  start(): void
  tell?(count: number): void
}

/** On the global object, since a second copy may come from another folder. */
const shared = globalThis as { [key: symbol]: Copy[] | undefined }
const copies = (shared[Symbol.for('dsh-toolroom.copies')] ??= [])

export function runOneCopy(ctx: Context, run: (ctx: Context, onCopies: OnCopies) => void): void {
  let fiber: Fiber | undefined
  const recount = (): void => copies[0]?.tell?.(copies.length - 1)
  const onCopies: OnCopies = (listener) => {
    copy.tell = listener
    if (copies.length > 1) recount()
  }
  const copy: Copy = {
    start() {
      try {
        fiber ??= ctx.inject([], (own) => run(own, onCopies))
      } catch {
        // The host is shutting down, and this copy with it.
      }
    },
  }
  ctx.effect(() => {
    if (copies.push(copy) === 1) copy.start()
    else recount()
    return async () => {
      try {
        await fiber?.dispose()
      } finally {
        copies.splice(copies.indexOf(copy), 1)
        copies[0]?.start()
        recount()
      }
    }
  })
}
