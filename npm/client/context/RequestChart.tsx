import type { ReactNode } from 'react'
import type { ContextRequestUsage } from '../../../index.d.ts'
import { useStrings } from '../host/language.ts'
import { Section } from '../ui/layout.tsx'
import './context.css'
import { strings } from './strings.ts'

/** A bar for each request, whose green part came from the provider's cache. */
export function RequestChart({ requests }: { requests: ContextRequestUsage[] }): ReactNode {
  const t = useStrings(strings)
  if (requests.length === 0) return null
  const sum = (field: 'input' | 'cached'): number => requests.reduce((total, request) => total + request[field], 0)
  const highest = Math.max(1, ...requests.map(({ input }) => input))
  const share = Math.round((100 * sum('cached')) / Math.max(1, sum('input')))
  const totals = t('requestTotals', {
    count: requests.length,
    last: requests.at(-1)!.input.toLocaleString('en-US'),
    share,
  })
  return (
    <Section title={t('requests')}>
      <div className="tr-requests" aria-hidden="true">
        {requests.map(({ input, cached, output, cause }, index) => (
          <span
            key={index}
            title={t('request', { number: index + 1, input, cached, output })}
            data-missed={cause !== null || undefined}
            style={{ height: `${(100 * input) / highest}%` }}
          >
            <i style={{ height: `${(100 * cached) / Math.max(1, input)}%` }} />
          </span>
        ))}
      </div>
      <p className="tr-muted">{totals}</p>
      {requests.map(({ cause }, index) => cause && <p key={index}>{t('miss', { number: index + 1, cause })}</p>)}
    </Section>
  )
}
