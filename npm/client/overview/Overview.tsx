// The first screen: what to do next, what needs attention, and what the model is given.
import { type ReactNode, useState } from 'react'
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
import { NameDialog } from '../scenes/dialogs.tsx'
import { useLayer } from '../scope/layer.ts'
import { Boundary } from '../ui/Boundary.tsx'
import { Button } from '../ui/controls.tsx'
import { Badge, List, Row, Section } from '../ui/layout.tsx'
import { common } from '../ui/strings.ts'
import { Attention } from './Attention.tsx'
import { Bundles } from './Bundles.tsx'
import './overview.css'
import { strings } from './strings.ts'

export function Overview({ onOpen }: { onOpen(tab: 'mcp' | 'memories'): void }): ReactNode {
  const [t, c] = [useStrings(strings), useStrings(common)]
  const [open, setOpen] = useState<'import' | 'updates'>()
  const actions = (
    <>
      <Button icon="upload" onClick={() => setOpen('import')}>
        {c('import')}
      </Button>
      <Button icon="refresh" onClick={() => setOpen('updates')}>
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
      {open === 'import' && <ImportDialog onClose={() => setOpen(undefined)} />}
      {open === 'updates' && <UpdateCheck onClose={() => setOpen(undefined)} />}
    </div>
  )
}

/** Shown until the home has a scene. */
function Steps(): ReactNode {
  const [t, layer] = [useStrings(strings), useLayer()]
  const [open, setOpen] = useState<'moveIn' | 'capture'>()
  const isNew = useQuery('scene.list', { limit: 1 }).data?.total === 0
  const items = useQuery('context.get', isNew ? { layer } : null).data?.items.filter(
    ({ kind }) => kind !== 'model-tool' && kind !== 'cli',
  )
  const servers = useQuery('switch.list', isNew ? { kind: 'mcp', limit: 1 } : null).data?.total
  if (!isNew || !items) return null
  const [hasItems, wasUsed] = [items.length > 0 || !!servers, items.some(({ uses }) => uses > 0)]
  if (wasUsed && items.length > 20) return null
  const done = <Badge tone="success">{t('done')}</Badge>
  const first = (
    <>
      <Button onClick={() => setOpen('moveIn')}>{t('moveIn')}</Button>
      <Button variant="primary" onClick={() => discovering.set({ query: '' })}>
        {t('starter')}
      </Button>
    </>
  )
  const last = (
    <Button disabled={!hasItems} onClick={() => setOpen('capture')}>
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
      {open === 'moveIn' && <MoveInDialog onClose={() => setOpen(undefined)} />}
      {open === 'capture' && (
        <NameDialog
          title={t('capture')}
          initial=""
          save={(name) => change('scene.capture', { name, layer })}
          onClose={() => setOpen(undefined)}
        />
      )}
    </Section>
  )
}
