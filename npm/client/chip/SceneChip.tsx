import { type ReactNode, useState } from 'react'
import { act } from '../data/useAction.ts'
import { useQuery } from '../data/useQuery.ts'
import { defineStrings, useStrings } from '../host/language.ts'
import { useChatLayer } from '../scope/layer.ts'
import { Icon } from '../ui/Icon.tsx'
import { Menu } from '../ui/Menu.tsx'
import './chip.css'

const strings = defineStrings({
  label: ['Scene: {name}', '场景：{name}'],
  none: ['No scene', '无场景'],
  makeOne: ['Make scenes in Settings → Tools', '可在“设置 → 工具”中创建场景'],
})

/** Sits in the composer: it shows the conversation's scene, and switches it in two clicks. */
export function SceneChip(): ReactNode {
  const t = useStrings(strings)
  const layer = useChatLayer()
  const here = useQuery('layer.get', { layer }).data
  const scenes = useQuery('scene.list', {}).data?.items ?? []
  const [anchor, setAnchor] = useState<HTMLElement>()
  if (!here) return null

  const name = here.scene ?? t('none')
  const choices = scenes.map((scene) => ({
    label: scene.name,
    detail: scene.description,
    checked: scene.name === here.scene,
    onSelect: () => act('scene.enter', { name: scene.name, layer }, { from: 'menu' }),
  }))
  const noScene = {
    label: t('none'),
    detail: scenes.length === 0 ? t('makeOne') : undefined,
    checked: here.scene === null,
    onSelect: () => act('scene.leave', { layer }, { from: 'menu' }),
  }
  return (
    <>
      <button
        type="button"
        className="tr-root tr-chip"
        data-active={here.scene !== null || undefined}
        aria-label={t('label', { name })}
        aria-haspopup="menu"
        aria-expanded={anchor !== undefined}
        onClick={({ currentTarget }) => setAnchor(anchor ? undefined : currentTarget)}
      >
        <Icon name="scene" size={14} />
        <span>{name}</span>
        <Icon name="down" size={12} />
      </button>
      {anchor && (
        <Menu
          label={t('label', { name })}
          anchor={anchor}
          items={[...choices, noScene]}
          onClose={() => setAnchor(undefined)}
        />
      )}
    </>
  )
}
