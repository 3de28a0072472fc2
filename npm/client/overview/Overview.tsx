// The first screen: what to do next, what needs attention, and what the model is given.
import type { ReactNode } from 'react'
import { ContextView } from '../context/ContextView.tsx'
import { discovering } from '../data/overlay.ts'
import { change } from '../data/useAction.ts'
import { useQuery } from '../data/useQuery.ts'
import { UpdateCheck } from '../discover/UpdateCheck.tsx'
import { Changes } from '../history/Changes.tsx'
import { useStrings } from '../host/language.ts'
import { ImportDialog } from '../moving/ImportDialog.tsx'
import { MoveInDialog } from '../moving/MoveInDialog.tsx'
import { MovingOffers } from '../moving/MovingOffers.tsx'
import { MovingSection } from '../moving/MovingSection.tsx'
import { useLayer } from '../scope/layer.ts'
import { Boundary } from '../ui/Boundary.tsx'
import { ImportButton } from '../ui/buttons.tsx'
import { Button } from '../ui/controls.tsx'
import { Badge, List, Row, Section } from '../ui/layout.tsx'
import { NameDialog } from '../ui/questions.tsx'
import { useDialog } from '../ui/useDialog.tsx'
import { Attention } from './Attention.tsx'
import { Bundles } from './Bundles.tsx'
import './overview.css'
import { strings } from './strings.ts'

export function Overview({ onOpen }: { onOpen(tab: 'mcp' | 'memories'): void }): ReactNode {
  const t = useStrings(strings)
  const [dialog, open] = useDialog()
  const actions = (
    <>
      <ImportButton onClick={() => open(ImportDialog, {})} />
      <Button icon="refresh" onClick={() => open(UpdateCheck, {})}>
        {t('check')}
      </Button>
    </>
  )
  return (
    <div className="tr-overview">
      <div className="tr-stack">
        <Boundary>
          <MovingOffers />
          <Steps />
          <Attention onOpen={onOpen} />
          <Bundles />
        </Boundary>
      </div>
      <Section title={t('given')} actions={actions}>
        <ContextView />
      </Section>
      <div className="tr-stack">
        <Section title={t('recent')}>
          <Changes most={3} />
        </Section>
        <MovingSection />
      </div>
      {dialog}
    </div>
  )
}

/** Shown until the home has a scene. */
function Steps(): ReactNode {
  const [t, layer] = [useStrings(strings), useLayer()]
  const [dialog, open] = useDialog()
  const isNew = useQuery('scene.list', { limit: 1 }).data?.total === 0
  const items = useQuery('context.get', isNew ? { layer } : null).data?.items.filter(
    ({ kind }) => kind !== 'model-tool' && kind !== 'cli',
  )
  const servers = useQuery('switch.list', isNew ? { kind: 'mcp', limit: 1 } : null).data?.total
  if (!isNew || !items) return null
  const [hasItems, wasUsed] = [items.length > 0 || !!servers, items.some(({ uses }) => uses > 0)]
  if (wasUsed && items.length > 20) return null
  const save = (name: string): Promise<unknown> => change('scene.capture', { name, layer })
  const done = <Badge tone="success">{t('done')}</Badge>
  const first = (
    <>
      <Button onClick={() => open(MoveInDialog, {})}>{t('moveIn')}</Button>
      <Button variant="primary" onClick={() => discovering.set({ query: '' })}>
        {t('starter')}
      </Button>
    </>
  )
  const last = (
    <Button disabled={!hasItems} onClick={() => open(NameDialog, { title: t('capture'), save })}>
      {t('capture')}
    </Button>
  )
  return (
    <Section title={t('start')}>
      <List label={t('start')}>
        <Row
          title={t('step1')}
          detail={t('step1Detail')}
          actions={
            <>
              {hasItems && done}
              {first}
            </>
          }
        />
        <Row title={t('step2')} detail={t('step2Detail')} actions={wasUsed && done} />
        <Row title={t('step3')} detail={t('step3Detail')} actions={last} />
      </List>
      {dialog}
    </Section>
  )
}
