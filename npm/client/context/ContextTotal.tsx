import type { ReactNode } from 'react'
import type { LayerRef } from '../../../index.d.ts'

export function ContextTotal(_: { layer: LayerRef }): ReactNode {
  return null
}
