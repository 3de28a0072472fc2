import type { ReactNode } from 'react'
import type { SkillRow } from '../../../index.d.ts'
import { change } from '../data/useAction.ts'
import { useDraft } from '../data/useDraft.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { TextField } from '../ui/controls.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Notice } from '../ui/layout.tsx'
import { common } from '../ui/strings.ts'
import { Destination, useProjectLayer } from './Destination.tsx'
import { strings } from './strings.ts'

/** Creates or edits a skill, in the library or in the project. */
export function SkillEditor({ skill, onClose }: { skill?: SkillRow; onClose(): void }): ReactNode {
  const [t, c] = [useStrings(strings), useStrings(common)]
  const [from, layer] = [skill?.name, useProjectLayer()]
  const { data: saved, error } = useQuery('skill.get', from ? { name: from, source: skill?.source, layer } : null)
  const draft = useDraft(`skill:${skill?.source}:${from}`, {
    name: from ?? '',
    source: skill?.source ?? 'library',
    description: saved?.description ?? '',
    whenToUse: saved?.whenToUse ?? '',
    body: saved?.body ?? '',
    version: saved?.version ?? undefined,
  })
  const isLoading = !!from && !saved
  // The version is kept from the first keystroke, so that a later edit of the file is noticed on saving.
  const field = (key: 'name' | 'description' | 'whenToUse' | 'body') => ({
    value: draft.value[key],
    disabled: isLoading,
    onChange: (value: string) => draft.update({ [key]: value, version: draft.value.version }),
  })
  const save = (): Promise<void> =>
    change('skill.save', { ...draft.value, layer, from, isNew: !from }).then(draft.discard)
  return (
    <Dialog
      title={from ? t('editTitle', { name: from }) : t('create')}
      onClose={onClose}
      onCancel={draft.discard}
      submit={{ label: c('save'), run: save, disabled: isLoading }}
      isWide
    >
      {error && <Notice tone="error">{error.message}</Notice>}
      <TextField label={c('name')} hint={t('nameHint')} required {...field('name')} />
      {!from && <Destination value={draft.value.source} onChange={(source) => draft.update({ source })} />}
      <TextField label={c('description')} hint={t('descriptionHint')} rows={2} required {...field('description')} />
      <TextField label={t('whenToUse')} {...field('whenToUse')} />
      <TextField label={t('body')} rows={12} isCode {...field('body')} />
    </Dialog>
  )
}
