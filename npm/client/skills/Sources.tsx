import { type ReactNode, useContext, useState } from 'react'
import type { SkillSourceRow } from '../../../index.d.ts'
import { act, change } from '../data/useAction.ts'
import { useStrings } from '../host/language.ts'
import { ItemSwitch } from '../scope/ItemSwitch.tsx'
import { useLayer } from '../scope/layer.ts'
import { Button } from '../ui/controls.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Badge, List, Row, Section } from '../ui/layout.tsx'
import { MoreMenu } from '../ui/Menu.tsx'
import { exportSkills, ShelfContext } from './actions.ts'
import { FolderPicker } from '../ui/FolderPicker.tsx'
import { strings } from './strings.ts'

export function SourceSwitch({ source }: { source: SkillSourceRow }): ReactNode {
  const t = useStrings(strings)
  const layer = useLayer()
  const { key, label, path, count } = source
  const more = [
    !!path && count > 0 && { label: t('exportZip'), onSelect: () => exportSkills({ source: key, layer }) },
    key !== 'library' && {
      label: t('removeSource'),
      detail: t('removeSourceHint'),
      onSelect: () => act('skillSource.remove', { key }),
    },
  ]
  return (
    <ItemSwitch kind="skill-source" id={key} label={t('sourceSwitch', { name: label })} decision={source} more={more} />
  )
}

export function SourcesDialog({ onClose }: { onClose(): void }): ReactNode {
  const t = useStrings(strings)
  const { sources } = useContext(ShelfContext)
  const [isPicking, setPicking] = useState(false)
  const removed = sources.filter((source) => source.removed)
  const add = (
    <Button icon="plus" onClick={() => setPicking(true)}>
      {t('addFolder')}
    </Button>
  )
  return (
    <>
      <Dialog title={t('sources')} onClose={onClose} actions={add} isWide>
        <p className="tr-muted">{t('sourcesHint')}</p>
        <List label={t('sources')}>
          {sources
            .filter((source) => !source.removed)
            .map((source) => (
              <Row
                key={source.key}
                title={source.label}
                badges={
                  <>
                    <Badge>{source.count}</Badge>
                    {!source.writable && <Badge>{t('readOnly')}</Badge>}
                  </>
                }
                detail={source.path}
                actions={<SourceSwitch source={source} />}
              />
            ))}
        </List>
        {removed.length > 0 && (
          <Section title={t('removedSources')}>
            <List label={t('removedSources')}>
              {removed.map((source) => (
                <RemovedSource key={source.key} source={source} />
              ))}
            </List>
          </Section>
        )}
      </Dialog>
      {isPicking && (
        <FolderPicker onPick={(path) => change('skillSource.add', { path })} onClose={() => setPicking(false)} />
      )}
    </>
  )
}

function RemovedSource({ source: { key, label, path, custom } }: { source: SkillSourceRow }): ReactNode {
  const t = useStrings(strings)
  const forget = { label: t('forget'), onSelect: () => act('skillSource.remove', { key, forget: true }) }
  return (
    <Row
      title={label}
      detail={path}
      actions={
        <>
          <Button aria-label={t('restoreName', { name: label })} onClick={() => act('skillSource.restore', { key })}>
            {t('restore')}
          </Button>
          {custom && <MoreMenu name={label} items={[forget]} />}
        </>
      }
    />
  )
}
