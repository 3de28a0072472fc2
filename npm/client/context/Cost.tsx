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

/** What an item adds to each request or, in parentheses, what it would add if it were on. */
export function Cost({ kind, id, layer }: { kind: Kind; id: string; layer?: LayerRef }): ReactNode {
  const t = useStrings(strings)
  const edited = useLayer()
  const costs = useCosts(kind, layer ?? edited)
  const cost = costs && Object.hasOwn(costs, id) ? costs[id] : undefined
  if (!cost?.tokens && !cost?.tokensWhenOn) return null
  const note = describeUses(t, kind, cost.uses)[0]
  return <TokenFigure tokens={cost.tokens || cost.tokensWhenOn} isSent={cost.tokens > 0} note={note} />
}

/** For a row whose list already knows its cost. */
export function TokenFigure({ tokens, isSent, note }: { tokens: number; isSent: boolean; note?: string }): ReactNode {
  const t = useStrings(strings)
  const figure = rounded(tokens)
  const label = [t(isSent ? 'costNow' : 'costIfOn', { tokens: figure }), note].filter(Boolean).join(' · ')
  return (
    <span className="tr-cost" role="img" aria-label={label} title={label}>
      {isSent ? `~${figure} tok` : `(~${figure} tok)`}
    </span>
  )
}
