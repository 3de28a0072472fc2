import type { ReactNode } from 'react'
import type { SkillProblem } from '../../../index.d.ts'
import { useStrings } from '../host/language.ts'
import { Badge, Disclosure, Notice } from '../ui/layout.tsx'
import { strings } from './strings.ts'

const SHOWN = 50

/** The entries that the scan could not load, the worst first. */
export function Problems({ problems }: { problems: SkillProblem[] }): ReactNode {
  const t = useStrings(strings)
  if (problems.length === 0) return null
  const sorted = problems.toSorted((a, b) => Number(b.breaksHost) - Number(a.breaksHost))
  const isGrave = sorted[0]!.breaksHost
  return (
    <Disclosure
      title={t('problems')}
      badges={<Badge tone={isGrave ? 'error' : 'warn'}>{problems.length}</Badge>}
      isOpen={isGrave || problems.length < 3}
    >
      {sorted.slice(0, SHOWN).map(({ path, message, breaksHost }, index) => (
        <Notice key={index} tone={breaksHost ? 'error' : 'warn'}>
          <p className="tr-code">{path}</p>
          {message} {breaksHost && t('breaksHost')}
        </Notice>
      ))}
      {problems.length > SHOWN && <p className="tr-muted">{t('more', { count: problems.length - SHOWN })}</p>}
    </Disclosure>
  )
}
