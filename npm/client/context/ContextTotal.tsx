import type { ReactNode } from 'react'
import type { LayerRef } from '../../../index.d.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import './context.css'
import { strings } from './strings.ts'
import { rounded } from '../ui/format.ts'

/** What a layer's whole set-up adds to each request. */
export function ContextTotal({ layer }: { layer: LayerRef }): ReactNode {
  const t = useStrings(strings)
  const { data } = useQuery('context.total', { layer })
  if (!data) return null
  return (
    <div className="tr-cost">
      <p>{t('perRequest', { tokens: rounded(data.now.tokens) })}</p>
      {data.saved > 0 && <p>{t('saved', { tokens: rounded(data.saved) })}</p>}
    </div>
  )
}
