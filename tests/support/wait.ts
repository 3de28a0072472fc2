import { setTimeout as sleep } from 'node:timers/promises'

export const PATIENCE_MS = Number(process.env.TOOLROOM_PATIENCE_MS ?? 60_000)

/** A deadline against hangs. It is never a measure of speed. */
export function within<T>(ms: number, what: string, promise: Promise<T>): Promise<T> {
  const { promise: deadline, reject } = Promise.withResolvers<never>()
  const timer = setTimeout(() => reject(new Error(`${what} took more than ${ms} ms`)), ms)
  return Promise.race([promise, deadline]).finally(() => clearTimeout(timer))
}

/** Repeats `check` until it stops throwing, and fails with its last error. */
export async function eventually<T>(check: () => T | Promise<T>, ms = PATIENCE_MS): Promise<T> {
  for (const end = Date.now() + ms; ; await sleep(100)) {
    try {
      return await check()
    } catch (error) {
      if (Date.now() > end) throw error
    }
  }
}
