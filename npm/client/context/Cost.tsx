import type { ReactNode } from 'react'
import type { Kind, LayerRef } from '../../../index.d.ts'

export function Cost(_: { kind: Kind; id: string; layer?: LayerRef }): ReactNode {
  return null
}
