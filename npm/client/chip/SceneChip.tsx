import { type ReactNode, useState } from 'react'
import type { ChipInfo, LayerRef } from '../../../index.d.ts'
import { ContextTotal } from '../context/ContextTotal.tsx'
import { act } from '../data/useAction.ts'
import { useQuery } from '../data/useQuery.ts'
import { defineStrings, useStrings } from '../host/language.ts'
import { useHost } from '../host/slots.ts'
import { openPage } from '../panel/page.tsx'
import { useChatLayer } from '../scope/layer.ts'
import { Icon } from '../ui/Icon.tsx'
import { Menu, type MenuItem } from '../ui/Menu.tsx'
import './chip.css'

const strings = defineStrings({
  label: ['Scene: {name}', '场景：{name}'],
  none: ['No scene', '无场景'],
  locked: ['locked', '已锁定'],
  down: ['Not running: {names}', '未能运行：{names}'],
  downNote: ['See why', '查看原因'],
  unlock: ['Unlock', '解锁'],
  unlockNote: ['The scene cannot change while it is locked', '锁定期间无法切换场景'],
  boundNote: ['{name} is locked, so a scene here can only turn things off', '{name}已锁定，这里的场景只能关闭内容'],
  everywhere: ['The global set-up', '全局配置'],
  workspace: ['This workspace', '此工作区'],
  heldBack: ['Tools held back', '工具已暂停'],
  proposals: ['Proposed notes: {count}', '建议的笔记：{count} 条'],
  manage: ['Manage scenes…', '管理场景…'],
  makeOne: ['Make a scene…', '创建场景…'],
})

const FROM_CHAT = { from: 'menu' } as const

/** Sits in the composer: it shows the conversation's scene, and switches it in two clicks. */
export function SceneChip(): ReactNode {
  const t = useStrings(strings)
  const layer = useChatLayer()
  const { ctx } = useHost()
  const { data: chip, error } = useQuery('chat.chip', { layer })
  const [anchor, setAnchor] = useState<HTMLElement>()
  const trouble = chip?.heldBack ?? (error?.code === 'addon.missing' && error.message)
  if (trouble) {
    return (
      <button
        type="button"
        className="tr-root tr-chip"
        title={trouble}
        aria-description={trouble}
        onClick={() => openPage(ctx, 'scenes')}
      >
        <i className="tr-dot" data-tone="error" />
        <span>{t('heldBack')}</span>
      </button>
    )
  }
  if (!chip) return null

  const name = chip.scene ?? t('none')
  const down = chip.down.length > 0 && t('down', { names: chip.down.join(', ') })
  const proposals = chip.proposals > 0 && t('proposals', { count: chip.proposals })
  const label = [t('label', { name }), chip.locked && t('locked'), down, proposals].filter(Boolean).join(' · ')
  return (
    <>
      <button
        type="button"
        className="tr-root tr-chip"
        data-active={chip.scene !== null || undefined}
        title={label}
        aria-label={label}
        aria-haspopup="menu"
        aria-expanded={anchor !== undefined}
        onClick={({ currentTarget }) => setAnchor(anchor ? undefined : currentTarget)}
      >
        <Icon name={chip.locked ? 'lock' : 'scene'} size={14} />
        <span>{name}</span>
        {down && <i className="tr-dot" data-tone="error" />}
        {proposals && <b className="tr-count" data-count={chip.proposals} />}
        <Icon name="down" size={12} />
      </button>
      {anchor && <ChipMenu chip={chip} layer={layer} anchor={anchor} onClose={() => setAnchor(undefined)} />}
    </>
  )
}

function ChipMenu({
  chip,
  layer,
  ...menu
}: {
  chip: ChipInfo
  layer: LayerRef
  anchor: HTMLElement
  onClose(): void
}): ReactNode {
  const t = useStrings(strings)
  const { ctx } = useHost()
  const choice = (name: string | null, detail?: string): MenuItem => ({
    label: name ?? t('none'),
    detail,
    checked: name === chip.scene,
    disabled: chip.isFixed,
    onSelect() {
      if (name === chip.scene) return
      void (name === null ? act('scene.leave', { layer }, FROM_CHAT) : act('scene.enter', { name, layer }, FROM_CHAT))
    },
  })
  const items = [
    ...chip.scenes.map(({ id, note }) => choice(id, note)),
    choice(null),
    chip.lockedIn && {
      label: t('unlock'),
      detail: chip.isFixed
        ? t('unlockNote')
        : t('boundNote', { name: t(chip.lockedIn === 'global' ? 'everywhere' : 'workspace') }),
      onSelect: () => act('layer.unlock', { layer: chip.lockedIn! }, FROM_CHAT),
    },
    chip.down.length > 0 && {
      label: t('down', { names: chip.down.join(', ') }),
      detail: t('downNote'),
      onSelect: () => openPage(ctx, 'mcp'),
    },
    chip.proposals > 0 && {
      label: t('proposals', { count: chip.proposals }),
      onSelect: () => openPage(ctx, 'memories'),
    },
    { label: t(chip.scenes.length > 0 ? 'manage' : 'makeOne'), onSelect: () => openPage(ctx, 'scenes') },
  ]
  return (
    <Menu
      label={t('label', { name: chip.scene ?? t('none') })}
      items={items}
      footer={<ContextTotal layer={layer} />}
      {...menu}
    />
  )
}
