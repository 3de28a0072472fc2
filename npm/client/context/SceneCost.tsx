import type { ReactNode } from 'react'
import type { LayerRef } from '../../../index.d.ts'

export function SceneCost(_: { name: string; layer: LayerRef }): ReactNode {
  return null
}
