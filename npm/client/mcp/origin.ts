import type { ServerOrigin } from '../../../index.d.ts'

/** Somebody else keeps the definition of such a server. */
export function isReadOnlyOrigin(origin: ServerOrigin): boolean {
  return origin === 'bundle' || origin === 'host'
}
