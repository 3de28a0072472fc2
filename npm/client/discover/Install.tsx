// Installing is the ordinary import, followed by a test of what it added.
import { type ReactNode, useState } from 'react'
import type { Args, CatalogHit, LayerRef, MovingReceipt } from '../../../index.d.ts'
import { useOnMount } from '../data/hooks.ts'
import { refresh } from '../data/revision.ts'
import { change } from '../data/useAction.ts'
import { useOnce, useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { useCurrentConversation } from '../host/slots.ts'
import { TestOutcome, useTest } from '../mcp/Test.tsx'
import { Pending } from '../moving/Pending.tsx'
import { Remarks } from '../moving/Remarks.tsx'
import { ReviewDialog } from '../moving/ReviewDialog.tsx'
import { Cost } from '../scope/Cost.tsx'
import { strings as scopeStrings } from '../scope/strings.ts'
import { Select } from '../ui/controls.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { strings } from './strings.ts'

type Place = 'global' | 'workspace' | 'session' | 'none'

export function Install({ hit, onBack, onClose }: { hit: CatalogHit; onBack(): void; onClose(): void }): ReactNode {
  const [t, s, chat] = [useStrings(strings), useStrings(scopeStrings), useCurrentConversation()]
  const plan = useOnce('import.plan', { catalogId: hit.id })
  const project = useQuery('layer.get', chat?.workspace ? { layer: { workspace: chat.workspace } } : null).data?.project
  // A scene that is entered everywhere would turn all other servers off.
  const [place, setPlace] = useState<Place>(hit.kind !== 'scene' ? 'global' : chat ? 'session' : 'none')
  const [done, setDone] = useState<MovingReceipt>()
  const title = t('installOne', { name: hit.name })
  const layers: Partial<Record<Place, LayerRef>> = {
    global: 'global',
    workspace: project ?? undefined,
    session: chat && { session: chat.id, workspace: chat.workspace },
  }
  const places = (['global', 'workspace', 'session'] as const)
    .filter((it) => layers[it])
    .map((value) => ({ value, label: s(value) }))
  const layer = layers[place]

  async function install(choices: Pick<Args<'import.apply'>, 'ids' | 'secrets'>): Promise<MovingReceipt> {
    const receipt = await change('import.apply', {
      ...choices,
      catalogId: hit.id,
      commit: plan.data?.commit ?? undefined,
      ...(place === 'global' && hit.kind !== 'scene' ? { turnOn: true } : { onlyIn: layer ? [layer] : [] }),
    })
    setDone(receipt)
    return receipt
  }

  if (done) {
    const servers = done.items.filter(({ kind }) => kind === 'mcp' && layer)
    return (
      <Dialog title={title} onClose={onClose}>
        <p>{done.summary}</p>
        {servers.map(({ savedAs }) => (
          <Tested key={savedAs} name={savedAs} layer={layer!} />
        ))}
        <Remarks title={hit.name} lines={[...done.problems, ...done.notes]} />
      </Dialog>
    )
  }
  if (!plan.data) return <Pending title={title} query={plan} onClose={onBack} />
  return (
    <ReviewDialog
      title={title}
      intro={hit.description}
      report={{ ...plan.data, items: plan.data.items.map((item) => ({ ...item, startsOff: !layer })) }}
      confirmLabel={t('install')}
      apply={install}
      staysOpen
      onClose={onBack}
    >
      <Select<Place>
        label={t('where')}
        value={place}
        options={[...places, { value: 'none', label: t('notYet') }]}
        onChange={setPlace}
      />
    </ReviewDialog>
  )
}

function Tested({ name, layer }: { name: string; layer: LayerRef }): ReactNode {
  const [t, test] = [useStrings(strings), useTest({ name, layer })]
  useOnMount(() => test.run().then(refresh))
  return (
    <section className="tr-stack">
      <h3>{name}</h3>
      <TestOutcome test={test} />
      {test.outcome?.connected && (
        <p className="tr-muted">
          {t('cost')}
          <Cost kind="mcp" id={name} layer={layer} />
        </p>
      )}
    </section>
  )
}
