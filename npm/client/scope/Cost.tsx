import type { ReactNode } from 'react'
import type { Kind, LayerRef } from '../../../index.d.ts'
import { HAS_USES } from '../data/kinds.ts'
import { defineStrings, useStrings } from '../host/language.ts'
import { useLayer } from './layer.ts'
import { rounded } from '../ui/format.ts'
import './scope.css'
import { useCosts } from './useCosts.ts'

const strings = defineStrings({
  costNow: ['Estimate: ~{tokens} tokens in each request', '估算：每次请求约 {tokens} token'],
  costIfOn: ['Estimate: ~{tokens} tokens in each request while on', '估算：开启时每次请求约 {tokens} token'],
  unused: ['not used yet', '尚未使用'],
  usedOnce: ['used once', '已使用 1 次'],
  used: ['used {uses} times', '已使用 {uses} 次'],
})

/** How often an item was used, for the kinds whose uses are counted. */
export function describeUses(kind: Kind, uses: number): string | undefined {
  return HAS_USES.includes(kind)
    ? strings.now(uses === 0 ? 'unused' : uses === 1 ? 'usedOnce' : 'used', { uses })
    : undefined
}

/** What an item adds to each request or, in parentheses, what it would add if it were on. */
export function Cost({ kind, id, layer }: { kind: Kind; id: string; layer?: LayerRef }): ReactNode {
  const edited = useLayer()
  const costs = useCosts(kind, layer ?? edited)
  const cost = costs && Object.hasOwn(costs, id) ? costs[id] : undefined
  if (!cost?.tokens && !cost?.tokensWhenOn) return null
  const note = describeUses(kind, cost.uses)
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
