import { type ReactNode, useState } from 'react'
import type { PersonaFinds, PersonaFound } from '../../../index.d.ts'
import { call } from '../data/api.ts'
import { change, useAction } from '../data/useAction.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { useLayer } from '../scope/layer.ts'
import { Button, Checkbox } from '../ui/controls.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { pickFiles, toUpload } from '../ui/files.ts'
import { Badge, Empty, List, Loaded, Notice, Row } from '../ui/layout.tsx'
import { strings } from './strings.ts'

export function PersonaImport({ onClose }: { onClose(): void }): ReactNode {
  const t = useStrings(strings)
  const local = useQuery('persona.find', { layer: useLayer() })
  const [uploaded, setUploaded] = useState<PersonaFinds>()
  const [ticks, setTicks] = useState(new Map<string, boolean>())
  const reading = useAction()
  const finds = uploaded ? { data: uploaded } : local
  const isTicked = ({ freeName, isPresent }: PersonaFound): boolean => ticks.get(freeName) ?? !isPresent
  const personas = (finds.data?.items ?? [])
    .filter(isTicked)
    .map(({ freeName, markdown }) => ({ name: freeName, markdown }))

  async function chooseFiles(): Promise<void> {
    const files = await pickFiles({ accept: '.md,.toml,.zip', multiple: true })
    if (files.length === 0) return
    setUploaded(await call('persona.find', { files: await Promise.all(files.map(toUpload)) }))
    setTicks(new Map())
  }

  return (
    <Dialog
      title={t('importTitle')}
      isWide
      actions={<Button onClick={() => reading.run(chooseFiles)}>{t('chooseFiles')}</Button>}
      submit={{
        label: t('importCount', { count: personas.length }),
        disabled: personas.length === 0,
        run: () => change('persona.import', { personas }),
      }}
      onClose={onClose}
    >
      {reading.error && <Notice tone="error">{reading.error.message}</Notice>}
      <Loaded query={finds}>
        {({ items, problems }) => (
          <>
            {problems.length > 0 && <Notice tone="warn">{problems.join('\n')}</Notice>}
            {items.length === 0 ? (
              <Empty>{t('noneFound')}</Empty>
            ) : (
              <>
                <p className="tr-muted">{t(uploaded ? 'foundInFiles' : 'foundHere')}</p>
                <List label={t('list')}>
                  {items.map((found) => (
                    <FoundItem
                      key={found.freeName}
                      found={found}
                      isTicked={isTicked(found)}
                      onTick={(on) => setTicks(new Map(ticks).set(found.freeName, on))}
                    />
                  ))}
                </List>
              </>
            )}
          </>
        )}
      </Loaded>
    </Dialog>
  )
}

function FoundItem(props: { found: PersonaFound; isTicked: boolean; onTick(on: boolean): void }): ReactNode {
  const t = useStrings(strings)
  const { name, freeName, isPresent, source, description, mappedTools, unmapped } = props.found
  return (
    <Row
      title={<Checkbox label={name} checked={props.isTicked} onChange={props.onTick} />}
      badges={
        <>
          <Badge>{source.split('/').at(-1)}</Badge>
          {isPresent && <Badge tone="success">{t('present')}</Badge>}
          {props.isTicked && freeName !== name && <Badge tone="warn">{t('renamed', { name: freeName })}</Badge>}
        </>
      }
      detail={
        <>
          <p className="tr-excerpt">{description}</p>
          {mappedTools && (
            <p>{mappedTools.length > 0 ? t('onlyTools', { names: mappedTools.join(', ') }) : t('noTools')}</p>
          )}
        </>
      }
    >
      {unmapped.length > 0 && <Notice tone="warn">{[t('unmapped'), ...unmapped].join('\n')}</Notice>}
    </Row>
  )
}
