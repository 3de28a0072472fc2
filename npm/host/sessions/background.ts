import type { Context } from '../compat/types.ts'
import type { Core } from '../core.ts'

/** Returns a function that starts `work`. Calls made while it runs are answered by one more run. */
export function inBackground(ctx: Context, core: Core, during: string, work: () => Promise<unknown>): () => void {
  let isRunning = false
  let isWanted = false
  let isUnloaded = false
  ctx.effect(() => () => (isUnloaded = true))

  async function run(): Promise<void> {
    isWanted = true
    if (isRunning || isUnloaded) return
    isRunning = true
    isWanted = false
    await core.contain(during, work)
    isRunning = false
    if (isWanted) void run()
  }
  return () => void run()
}
