import type { LayerRef } from '../../../index.d.ts'
import { call } from '../data/api.ts'

/** Starts a server that was just added, so that the user sees it connect. Its card tells how that went. */
export function startQuietly(name: string, layer: LayerRef): void {
  call('mcp.restart', { name, layer }).catch(() => undefined)
}
