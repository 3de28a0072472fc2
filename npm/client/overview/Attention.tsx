import { type ReactNode, useState } from 'react'
import { tabFilter } from '../data/filter.ts'
import { useOnce, useQuery } from '../data/useQuery.ts'
import { UpdateCheck } from '../discover/UpdateCheck.tsx'
import { useStrings } from '../host/language.ts'
import { useLayer } from '../scope/layer.ts'
import { Button } from '../ui/controls.tsx'
import { List, Row, Section } from '../ui/layout.tsx'
import { strings } from './strings.ts'

/** Nothing while all is well. It reaches no network. */
export function Attention({ onOpen }: { onOpen(tab: 'mcp' | 'memories'): void }): ReactNode {
  const [t, layer] = [useStrings(strings), useLayer()]
  const servers = useQuery('mcp.list', { layer }).data?.items ?? []
  const proposals = useQuery('proposal.list', { limit: 1 }).data?.total ?? 0
  const updates = useOnce('update.check', { offline: true }).data?.items.flatMap(({ items }) =>
    items.filter(({ within }) => !within),
  )
  const [step, setStep] = useState<'waiting' | 'open' | 'seen'>('waiting')
  const matters = servers.flatMap(({ name, state, status, needsSignIn, changes, problem }) => {
    const key = needsSignIn ? 'signIn' : status === 'failed' ? 'failed' : changes ? 'changed' : undefined
    function show(): void {
      tabFilter.set({ tab: 'mcp', text: name })
      onOpen('mcp')
    }
    return key && state !== 'off' ? [{ title: t(key, { name }), detail: problem, show }] : []
  })
  if (proposals > 0)
    matters.push({ title: t('proposals', { count: proposals }), detail: null, show: () => onOpen('memories') })
  if (updates?.length && step !== 'seen') {
    const names = updates.map(({ savedAs }) => savedAs).join(', ')
    matters.push({ title: t('updates', { names }), detail: null, show: () => setStep('open') })
  }
  if (matters.length === 0) return null
  return (
    <Section title={t('attention')}>
      <List label={t('attention')}>
        {matters.map(({ title, detail, show }) => (
          <Row
            key={title}
            title={title}
            detail={detail && <p className="tr-excerpt">{detail}</p>}
            actions={
              <Button aria-label={t('openOne', { what: title })} onClick={show}>
                {t('open')}
              </Button>
            }
          />
        ))}
      </List>
      {step === 'open' && <UpdateCheck isOffline onClose={() => setStep('seen')} />}
    </Section>
  )
}
