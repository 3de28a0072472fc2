import type { ReactNode } from 'react'
import type { InjectedMessage } from '../../../index.d.ts'
import { act } from '../data/useAction.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { useLayer } from '../scope/layer.ts'
import { Button } from '../ui/controls.tsx'
import { Callout, Disclosure, Loaded, Section } from '../ui/layout.tsx'
import { BudgetForm } from './BudgetForm.tsx'
import { CostBar } from './CostBar.tsx'
import { ItemGroups } from './ItemGroups.tsx'
import { RequestChart } from './RequestChart.tsx'
import { strings } from './strings.ts'

export function ContextView(): ReactNode {
  const layer = useLayer()
  const query = useQuery('context.get', { layer })
  // What goes unused does so in every conversation.
  const isChat = typeof query.data?.layer === 'object' && 'session' in query.data.layer
  return (
    <Loaded query={query}>
      {(view) => (
        <>
          <CostBar total={view.total} saved={view.saved} parts={view.parts} />
          <RequestChart requests={view.requests} />
          {view.advice.map(({ kind, text, action }) => (
            <Callout key={kind} tone="accent" text={text}>
              <Button onClick={() => act('context.trim', { layer, kind, everywhere: isChat })}>{action}</Button>
            </Callout>
          ))}
          <ItemGroups items={view.items} />
          <BudgetForm key={JSON.stringify([view.layer, view.budget.tokens])} layer={view.layer} budget={view.budget} />
          <Messages messages={view.messages} />
        </>
      )}
    </Loaded>
  )
}

function Messages({ messages }: { messages: InjectedMessage[] }): ReactNode {
  const t = useStrings(strings)
  return (
    <Section title={t('injected')}>
      {messages.length === 0 && <p className="tr-muted">{t('nothingInjected')}</p>}
      {messages.map(({ domain, title, text }) => (
        <Disclosure key={domain} title={title}>
          <pre className="tr-code tr-injected">{text}</pre>
        </Disclosure>
      ))}
    </Section>
  )
}
