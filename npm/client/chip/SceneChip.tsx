import { type ReactNode, useEffect, useState } from 'react'
import type { ChipInfo, LayerRef } from '../../../index.d.ts'
import { ContextTotal } from '../context/ContextTotal.tsx'
import { call } from '../data/api.ts'
import { refresh } from '../data/revision.ts'
import { act } from '../data/useAction.ts'
import { useQuery } from '../data/useQuery.ts'
import { defineStrings, useStrings } from '../host/language.ts'
import { useCurrentConversation, useHost } from '../host/slots.ts'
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
  everywhere: ['The set-up for everywhere', '所有位置的配置'],
  workspace: ['This project', '此项目'],
  edits: ['Unsaved edits: {count}', '未保存的改动：{count} 项'],
  beneath: ['{names} decides the rest', '其余由 {names} 决定'],
  add: ['Enter {name} as well', '同时进入 {name}'],
  leave: ['Leave {name}', '退出 {name}'],
  keep: ['Save the edits into {name}', '把改动存入 {name}'],
  reset: ['Discard the edits', '放弃改动'],
  suggestion: ['Enter {name}?', '进入 {name}？'],
  runs: ['At work: {names}', '正在运行：{names}'],
  stop: ['Stop {name}', '停止 {name}'],
  heldBack: ['Tools held back', '工具已暂停'],
  proposals: ['Proposed notes: {count}', '建议的笔记：{count} 条'],
  manage: ['Manage scenes…', '管理场景…'],
  makeOne: ['Make a scene…', '创建场景…'],
})

/** Picking a workspace swaps one blank conversation for another, and a scene that was picked goes along. */
let lastSession: string | undefined
const FROM_CHAT = { from: 'menu' } as const

/** Sits in the composer: it shows the conversation's scene, and switches it in two clicks. */
export function SceneChip(): ReactNode {
  const t = useStrings(strings)
  const layer = useChatLayer()
  const { ctx } = useHost()
  const { data: chip, error } = useQuery('chat.chip', { layer })
  const [anchor, setAnchor] = useState<HTMLElement>()
  const session = useCurrentConversation()?.id
  useEffect(() => {
    if (session && lastSession && session !== lastSession)
      call('scene.carry', { from: lastSession, to: session }).then(refresh, () => undefined)
    lastSession = session ?? lastSession
  }, [session])
  const trouble = chip?.heldBack ?? (error?.code === 'addon.missing' && error.message)
  if (trouble) {
    return (
      <button
        type="button"
        className="tr-root tr-chip"
        title={trouble}
        aria-description={trouble}
        onClick={() => openPage(ctx, 'scenes', layer)}
      >
        <i className="tr-dot" data-tone="error" />
        <span>{t('heldBack')}</span>
      </button>
    )
  }
  if (!chip) return null

  const name = chip.entered.join(' + ') || t('none')
  const beneath = chip.beneath.length > 0 && t('beneath', { names: chip.beneath.join(', ') })
  const edits = chip.edits > 0 && t('edits', { count: chip.edits })
  const runs = chip.runs.length > 0 && t('runs', { names: chip.runs.map(({ persona }) => persona).join(', ') })
  const down = chip.down.length > 0 && t('down', { names: chip.down.join(', ') })
  const proposals = chip.proposals > 0 && t('proposals', { count: chip.proposals })
  const label = [t('label', { name }), beneath, edits, chip.locked && t('locked'), runs, down, proposals]
    .filter(Boolean)
    .join(' · ')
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
        <span>
          {[name, ...chip.beneath].join(' › ')}
          {edits && ' *'}
        </span>
        {runs && <i className="tr-dot" data-tone="accent" />}
        {down && <i className="tr-dot" data-tone="error" />}
        {proposals && <b className="tr-count" data-count={chip.proposals} />}
        <Icon name="down" size={12} />
      </button>
      {chip.suggestion && (
        <button
          type="button"
          className="tr-root tr-chip"
          data-active
          onClick={() => act('scene.enter', { name: chip.suggestion!, layer }, FROM_CHAT)}
        >
          <span>{t('suggestion', { name: chip.suggestion })}</span>
        </button>
      )}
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
  const [{ ctx }, session] = [useHost(), useCurrentConversation()?.id ?? '']
  const { entered, isFixed: disabled } = chip
  const leave = (name?: string): unknown => act('scene.leave', { layer, name, all: !name }, FROM_CHAT)
  const enter = (name: string, add = false): unknown => act('scene.enter', { name, layer, add }, FROM_CHAT)
  function choice(name: string, detail: string): MenuItem {
    const checked = entered.includes(name)
    const aside: MenuItem['aside'] = checked
      ? { label: t('leave', { name }), icon: 'close', onSelect: () => leave(name) }
      : { label: t('add', { name }), icon: 'plus', onSelect: () => enter(name, true) }
    const isOnly = checked && entered.length === 1
    return {
      label: name,
      detail,
      checked,
      disabled,
      aside: entered.length > 0 && !isOnly ? aside : undefined,
      onSelect: () => isOnly || enter(name),
    }
  }
  const items = [
    ...chip.scenes.map(({ id, note }) => choice(id, note)),
    { label: t('none'), checked: entered.length === 0, disabled, onSelect: () => entered.length > 0 && leave() },
    ...entered.map(
      (name) =>
        chip.edits > 0 && {
          label: t('keep', { name }),
          disabled,
          onSelect: () => act('scene.keep', { layer, name }, FROM_CHAT),
        },
    ),
    chip.edits > 0 && { label: t('reset'), disabled, onSelect: () => act('scene.reset', { layer }, FROM_CHAT) },
    ...chip.runs.map(({ id, persona }) => ({
      label: t('stop', { name: persona }),
      onSelect: () => act('persona.stop', { session, id }, FROM_CHAT),
    })),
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
      onSelect: () => openPage(ctx, 'mcp', layer),
    },
    chip.proposals > 0 && {
      label: t('proposals', { count: chip.proposals }),
      onSelect: () => openPage(ctx, 'memories', layer),
    },
    { label: t(chip.scenes.length > 0 ? 'manage' : 'makeOne'), onSelect: () => openPage(ctx, 'scenes', layer) },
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
