import type { ReactNode } from 'react'
import { useStrings } from '../host/language.ts'
import { useCurrentConversation } from '../host/slots.ts'
import { useStore } from '../data/store.ts'
import { shownLayer, useLayer } from '../scope/layer.ts'
import type { LayerRef } from '../../../index.d.ts'
import { Select } from '../ui/controls.tsx'
import { strings } from './strings.ts'

/** The layer whose project is at hand: the one that is shown or, for Everywhere, the open conversation's. */
export function useProjectLayer(): LayerRef | undefined {
  const [layer, shown, workspace] = [useLayer(), useStore(shownLayer), useCurrentConversation()?.workspace]
  return shown?.project ? layer : workspace ? { workspace } : undefined
}

/** Where a new skill goes. Without a project there is no choice. */
export function Destination({ value, onChange }: { value: string; onChange(source: string): void }): ReactNode {
  const t = useStrings(strings)
  const options = [
    { value: 'library', label: t('inLibrary') },
    { value: 'project-dsh', label: t('inProject') },
  ]
  return useProjectLayer() && <Select label={t('keepIn')} {...{ value, options, onChange }} />
}
