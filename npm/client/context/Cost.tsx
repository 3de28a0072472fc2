import type { ReactNode } from 'react'
import type { Kind, LayerRef } from '../../../index.d.ts'
import { type Translate, useStrings } from '../host/language.ts'
import { useLayer } from '../scope/layer.ts'
import './context.css'
import { rounded, strings } from './strings.ts'
import { useCosts } from './useCosts.ts'

const COUNTED = new Set<Kind>(['mcp', 'mcp-tool', 'skill', 'persona', 'model-tool'])

/** How often an item was used, for the kinds whose uses are counted. */
export function describeUses(t: Translate<'unused' | 'usedOnce' | 'used'>, kind: Kind, uses: number): string[] {
  return COUNTED.has(kind) ? [t(uses === 0 ? 'unused' : uses === 1 ? 'usedOnce' : 'used', { uses })] : []
}

/** What an item adds to each request or, struck through, what it would add if it were on. */
export function Cost({ kind, id, layer }: { kind: Kind; id: string; layer?: LayerRef }): ReactNode {
  const t = useStrings(strings)
  const edited = useLayer()
  const costs = useCosts(kind, layer ?? edited)
  const cost = costs && Object.hasOwn(costs, id) ? costs[id] : undefined
  if (!cost?.tokens && !cost?.tokensWhenOn) return null
  const tokens = rounded(cost.tokens || cost.tokensWhenOn)
  const label = [t(cost.tokens ? 'costNow' : 'costIfOn', { tokens }), ...describeUses(t, kind, cost.uses)].join(' · ')
  return (
    <span className="tr-cost" role="img" aria-label={label} title={label} data-saved={!cost.tokens || undefined}>
      ~{tokens}
    </span>
  )
}
