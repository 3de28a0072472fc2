import type { LayerRef } from '../../../index.d.ts'
import { call } from '../data/api.ts'
import { showError } from '../data/useAction.ts'

/** Starts a server that was just added, so that the user sees it connect. Its card tells how that went. */
export function startQuietly(name: string, layer: LayerRef): void {
  call('mcp.restart', { name, layer }).catch(() => undefined)
}

/** For servers that were just added, whose tools the user does not want to be asked about. */
export async function allowAll(ids: string[]): Promise<void> {
  if (ids.length > 0) await call('approval.set', { ids, rule: 'allow' }).catch(showError)
}
