import type { ReactNode } from 'react'
import type { LayerRef } from '../../../index.d.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { Badge } from '../ui/layout.tsx'
import { strings } from './strings.ts'
import { rounded } from '../ui/format.ts'

/** The difference that entering a scene would make to each request. */
export function SceneCost({ name, layer }: { name: string; layer: LayerRef }): ReactNode {
  const t = useStrings(strings)
  const { data } = useQuery('context.total', { layer, scene: name })
  if (!data?.inScene) return null
  const difference = data.inScene.tokens - data.now.tokens
  const key = difference > 0 ? 'more' : difference < 0 ? 'fewer' : 'same'
  return (
    <p>
      <Badge tone={difference < 0 ? 'success' : 'neutral'}>{t(key, { tokens: rounded(difference) })}</Badge>
    </p>
  )
}
