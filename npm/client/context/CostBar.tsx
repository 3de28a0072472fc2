import type { ReactNode } from 'react'
import type { ContextPart, ContextSize } from '../../../index.d.ts'
import { useStrings } from '../host/language.ts'
import './context.css'
import { strings } from './strings.ts'
import { rounded } from '../ui/format.ts'

/** The legend says in words all that the bar shows. */
export function CostBar({
  total,
  saved,
  parts,
}: {
  total: ContextSize
  saved: number
  parts: ContextPart[]
}): ReactNode {
  const t = useStrings(strings)
  return (
    <section className="tr-cost-summary">
      <h3>{t('perRequest', { tokens: rounded(total.tokens) })}</h3>
      {saved > 0 && <p>{t('saved', { tokens: rounded(saved) })}</p>}
      <div className="tr-cost-bar" aria-hidden="true">
        {parts.map(({ part, title, tokens }) => (
          <span key={part} data-part={part} title={title} style={{ flexGrow: tokens }} />
        ))}
      </div>
      <ul className="tr-cost-legend">
        {parts.map(({ part, title, tokens }) => (
          <li key={part} data-part={part}>
            {title} <span className="tr-cost">~{rounded(tokens)}</span>
          </li>
        ))}
      </ul>
      <p className="tr-muted">{t('estimate', { bytes: total.bytes.toLocaleString('en-US') })}</p>
    </section>
  )
}
