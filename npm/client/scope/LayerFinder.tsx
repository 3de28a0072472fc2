import { type ReactNode, useState } from 'react'
import type { LayerId, LayerRef } from '../../../index.d.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { useHost } from '../host/slots.ts'
import { Dialog } from '../ui/Dialog.tsx'
import { FilterField, passesFilter } from '../ui/FilterField.tsx'
import { Badge, List, Row } from '../ui/layout.tsx'
import { layerKey, pickedLayer } from './layer.ts'
import { useConversations, useLayerName } from './names.ts'
import { strings } from './strings.ts'

const SHOWN = 50

interface Choice {
  id: LayerId
  ref: LayerRef
  folder?: string
}

/** Jumps to any workspace or conversation. Those with a set-up of their own come first. */
export function LayerFinder({ onClose }: { onClose(): void }): ReactNode {
  const t = useStrings(strings)
  const nameOf = useLayerName()
  const [query, setQuery] = useState('')
  const conversations = useConversations()
  const workspaces = useHost().useWorkspaces(({ items }) => items)
  const stored = new Map(useQuery('layer.list', {}).data?.items.map((row) => [layerKey(row.layer), row]))

  const choices = new Map<string, Choice>()
  const add = (id: LayerId, ref: LayerRef, folder?: string): unknown => choices.set(layerKey(id), { id, ref, folder })
  for (const { layer } of stored.values()) add(layer, layer)
  for (const { path } of workspaces) add({ workspace: path }, { workspace: path }, path)
  for (const row of Object.values(conversations)) {
    if (row) add({ session: row.id }, { session: row.id, workspace: row.cwd }, row.cwd)
  }
  const found = [...choices].filter(([, { id, folder }]) =>
    query.split(/\s+/).every((word) => passesFilter(word, nameOf(id), folder)),
  )

  function pick(layer: LayerRef): void {
    pickedLayer.set(layer)
    onClose()
  }

  return (
    <Dialog title={t('find')} onClose={onClose}>
      <FilterField label={t('findBy')} value={query} onChange={setQuery} />
      <List label={t('find')} empty={t('noneFound')}>
        {found.slice(0, SHOWN).map(([key, { id, ref, folder }]) => {
          const { scene, locked, pinned } = stored.get(key) ?? {}
          return (
            <Row
              key={key}
              title={
                <button type="button" className="tr-layer-choice" onClick={() => pick(ref)}>
                  {nameOf(id)}
                </button>
              }
              badges={
                <>
                  {scene && <Badge tone="accent">{t('byScene', { name: scene })}</Badge>}
                  {pinned && <Badge>{t(locked ? 'locked' : 'pinned')}</Badge>}
                </>
              }
              detail={folder}
            />
          )
        })}
      </List>
      {found.length > SHOWN && <p className="tr-muted">{t('moreFound', { count: found.length - SHOWN })}</p>}
    </Dialog>
  )
}
