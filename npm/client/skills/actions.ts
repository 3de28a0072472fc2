// What can be done to a skill or a source, wherever it is shown.
import { createContext } from 'react'
import type { LayerRef, SkillExport, SkillRef, SkillRow, SkillSourceRow } from '../../../index.d.ts'
import { call } from '../data/api.ts'
import { change, showError } from '../data/useAction.ts'
import { download } from '../ui/files.ts'
import { toast } from '../data/toast.ts'
import type { OpenDialog } from '../ui/useDialog.tsx'

export interface Shelf {
  sources: SkillSourceRow[]
  labelOf(source: string): string
  open: OpenDialog
}

export const ShelfContext = createContext<Shelf>({ sources: [], labelOf: String, open: () => undefined })

export function refOf({ name, source, shared }: SkillRow, layer: LayerRef): SkillRef {
  return { name, source, path: shared?.path ?? undefined, layer }
}

export function exportSkills(args: SkillExport): Promise<void> {
  return call('skill.export', args).then((archive) => {
    download(archive)
    if (archive.problems.length > 0) toast({ text: archive.problems.slice(0, 3).join(' '), isError: true })
  }, showError)
}

/** A preferred copy is passed over while it is off with its source, so it is switched on too. */
export async function preferCopy({ name, source, state, decision }: SkillRow, layer: LayerRef): Promise<void> {
  await change('skill.prefer', { name, source, onIn: state === 'off' && decision?.viaParent ? layer : undefined })
}
