import { type ReactNode, useEffect } from 'react'
import type { LayerId, LayerInfo, LayerRef } from '../../../index.d.ts'
import { act } from '../data/useAction.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { useCurrentConversation } from '../host/slots.ts'
import { Button, Choices } from '../ui/controls.tsx'
import { Badge, Callout, Notice, Toolbar } from '../ui/layout.tsx'
import { MoreMenu } from '../ui/Menu.tsx'
import { useDialog } from '../ui/useDialog.tsx'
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
  const [dialog, open] = useDialog()
  useEffect(() => shownLayer.set(info), [info])
  useEffect(() => () => pickedLayer.set(undefined), [])
  return (
    <>
      <Toolbar>
        <span className="tr-muted">{t('editing')}</span>
        <LayerSelect shown={info?.layer ?? 'global'} />
        <span className="tr-grow" />
        {info?.pinned && !info.locked && <Badge>{t('pinned')}</Badge>}
        <MoreMenu
          name={t('setUp')}
          items={[
            {
              label: t(info?.pinned ? 'unpin' : 'pin'),
              detail: t('pinHint'),
              disabled: info?.locked,
              onSelect: () => act('layer.pin', { layer, pinned: !info?.pinned }),
            },
            {
              label: t(info?.locked ? 'unlock' : 'lock'),
              detail: t('lockHint'),
              onSelect: () => act(info?.locked ? 'layer.unlock' : 'layer.lock', { layer }),
            },
            { label: t('find'), onSelect: () => open(LayerFinder, {}) },
            { label: t('settings'), onSelect: () => open(ScopeSettings, {}) },
          ]}
        />
      </Toolbar>
      {error?.code === 'layer.unknown' && <Notice tone="warn">{error.message}</Notice>}
      {info && <LayerNotices info={info} layer={layer} />}
      {dialog}
    </>
  )
}

function LayerSelect({ shown }: { shown: LayerId }): ReactNode {
  const t = useStrings(strings)
  const nameOf = useLayerName()
  const { id, workspace } = useCurrentConversation() ?? {}
  const project = useQuery('layer.get', workspace ? { layer: { workspace } } : null).data?.project
  const choices: { value: string; label: string; id?: LayerId; ref: LayerRef }[] = []
  choices.push({ value: 'global', label: t('global'), id: 'global', ref: 'global' })
  if (workspace && project) choices.push({ value: 'workspace', label: t('workspace'), id: project, ref: project })
  if (id) choices.push({ value: 'session', label: t('session'), id: { session: id }, ref: { session: id, workspace } })
  const current = choices.find((choice) => choice.id && layerKey(choice.id) === layerKey(shown))
  if (!current) choices.push({ value: 'other', label: nameOf(shown), ref: shown })
  return (
    <Choices
      label={t('editing')}
      value={current?.value ?? 'other'}
      options={choices}
      onChange={(value) => pickedLayer.set(choices.find((choice) => choice.value === value)?.ref)}
    />
  )
}

function LayerNotices({ info, layer }: { info: LayerInfo; layer: LayerRef }): ReactNode {
  const t = useStrings(strings)
  const { scene, scenes, edits, locked, lockedIn, dormant, detached } = info
  return (
    <>
      {dormant && <Notice tone="warn">{t('dormant')}</Notice>}
      {locked && <Notice>{t('lockedNotice')}</Notice>}
      {!locked && lockedIn && <Notice>{t(lockedIn === 'global' ? 'boundByGlobal' : 'boundByWorkspace')}</Notice>}
      {!locked && scene !== null && edits > 0 && (
        <Callout tone="accent" text={t('editCount', { name: scenes.join(' + '), count: edits })}>
          <Button onClick={() => act('scene.reset', { layer })}>{t('reset')}</Button>
          {scenes.map((name) => (
            <Button key={name} onClick={() => act('scene.keep', { layer, name })}>
              {t(scenes.length > 1 ? 'keepIn' : 'keep', { name })}
            </Button>
          ))}
        </Callout>
      )}
      {!locked && scene === null && detached && (
        <Callout text={t('detached')}>
          <Button onClick={() => act('scene.follow', { layer })}>{t('follow')}</Button>
        </Callout>
      )}
    </>
  )
}
