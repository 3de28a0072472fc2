import { type ReactNode, useEffect, useState } from 'react'
import type { LayerId, LayerInfo, LayerRef } from '../../../index.d.ts'
import { act } from '../data/useAction.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { useCurrentConversation } from '../host/slots.ts'
import { Button, Select } from '../ui/controls.tsx'
import { Notice, Toolbar } from '../ui/layout.tsx'
import { layerKey, pickedLayer, shownLayer, useLayer } from './layer.ts'
import { LayerFinder } from './LayerFinder.tsx'
import { useLayerName } from './names.ts'
import './scope.css'
import { ScopeSettings } from './ScopeSettings.tsx'
import { strings } from './strings.ts'

/** Names the layer that the whole panel shows and edits, and holds what concerns that layer as a whole. */
export function LayerPicker(): ReactNode {
  const t = useStrings(strings)
  const layer = useLayer()
  const { data: info, error } = useQuery('layer.get', { layer })
  const [open, setOpen] = useState<'finder' | 'settings'>()
  useEffect(() => shownLayer.set(info), [info])
  useEffect(() => () => pickedLayer.set(undefined), [])
  const close = (): void => setOpen(undefined)
  return (
    <>
      <Toolbar>
        <span className="tr-muted">{t('editing')}</span>
        <LayerSelect shown={info?.layer ?? 'global'} />
        <Button
          variant="ghost"
          icon="folder"
          aria-label={t('find')}
          title={t('find')}
          onClick={() => setOpen('finder')}
        />
        <Button
          icon="pin"
          title={t('pinHint')}
          aria-pressed={info?.pinned ?? false}
          disabled={info?.locked}
          onClick={() => act('layer.pin', { layer, pinned: !info?.pinned })}
        >
          {t('pin')}
        </Button>
        <Button
          icon={info?.locked ? 'unlock' : 'lock'}
          title={t('lockHint')}
          onClick={() => act(info?.locked ? 'layer.unlock' : 'layer.lock', { layer })}
        >
          {t(info?.locked ? 'unlock' : 'lock')}
        </Button>
        <Button aria-label={t('settings')} onClick={() => setOpen('settings')}>
          {t('scope')}
        </Button>
      </Toolbar>
      {error?.code === 'layer.unknown' && <Notice tone="warn">{error.message}</Notice>}
      {info && <LayerNotices info={info} layer={layer} />}
      {open === 'finder' && <LayerFinder onClose={close} />}
      {open === 'settings' && <ScopeSettings onClose={close} />}
    </>
  )
}

function LayerSelect({ shown }: { shown: LayerId }): ReactNode {
  const t = useStrings(strings)
  const nameOf = useLayerName()
  const { id, workspace } = useCurrentConversation() ?? {}
  const project = useQuery('layer.get', workspace ? { layer: { workspace } } : null).data?.project
  const choices: { value: string; label: string; id?: LayerId; ref: LayerRef }[] = []
  if (id) choices.push({ value: 'session', label: t('session'), id: { session: id }, ref: { session: id, workspace } })
  if (workspace && project) choices.push({ value: 'workspace', label: t('workspace'), id: project, ref: project })
  choices.push({ value: 'global', label: t('global'), id: 'global', ref: 'global' })
  const current = choices.find((choice) => choice.id && layerKey(choice.id) === layerKey(shown))
  if (!current) choices.push({ value: 'other', label: nameOf(shown), ref: shown })
  return (
    <Select
      label={t('editing')}
      hideLabel
      value={current?.value ?? 'other'}
      options={choices}
      onChange={(value) => pickedLayer.set(choices.find((choice) => choice.value === value)?.ref)}
    />
  )
}

function LayerNotices({ info, layer }: { info: LayerInfo; layer: LayerRef }): ReactNode {
  const t = useStrings(strings)
  const { scene, edits, locked, lockedIn, dormant, detached } = info
  return (
    <>
      {dormant && <Notice tone="warn">{t('dormant')}</Notice>}
      {locked && <Notice>{t('lockedNotice')}</Notice>}
      {!locked && lockedIn && <Notice>{t(lockedIn === 'global' ? 'boundByGlobal' : 'boundByWorkspace')}</Notice>}
      {!locked && scene !== null && edits > 0 && (
        <Notice tone="accent">
          <Toolbar>
            <span className="tr-grow">{t('editCount', { name: scene, count: edits })}</span>
            <Button onClick={() => act('scene.reset', { layer })}>{t('reset')}</Button>
            <Button onClick={() => act('scene.keep', { layer })}>{t('keep')}</Button>
          </Toolbar>
        </Notice>
      )}
      {!locked && scene === null && detached && (
        <Notice>
          <Toolbar>
            <span className="tr-grow">{t('detached')}</span>
            <Button onClick={() => act('scene.follow', { layer })}>{t('follow')}</Button>
          </Toolbar>
        </Notice>
      )}
    </>
  )
}
