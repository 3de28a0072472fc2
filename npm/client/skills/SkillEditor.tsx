import type { ReactNode } from 'react'
import type { SkillDetail, SkillRow } from '../../../index.d.ts'
import { call } from '../data/api.ts'
import { useStore } from '../data/store.ts'
import { change } from '../data/useAction.ts'
import { fieldsOf, useDraft } from '../data/useDraft.ts'
import { useOnce } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { shownLayer } from '../scope/layer.ts'
import { TextField } from '../ui/controls.tsx'
import { EditorDialog } from '../ui/EditorDialog.tsx'
import { Notice } from '../ui/layout.tsx'
import { common } from '../ui/strings.ts'
import { Destination, useProjectLayer } from './Destination.tsx'
import { strings } from './strings.ts'

/** Creates or edits a skill, in the library or in the project. */
export function SkillEditor({ skill, onClose }: { skill?: SkillRow; onClose(): void }): ReactNode {
  const [t, c] = [useStrings(strings), useStrings(common)]
  const [from, layer] = [skill?.name, useProjectLayer()]
  // Read once, so that what is being typed stays if the skill is renamed elsewhere.
  const { data: saved, error } = useOnce('skill.get', from ? { name: from, source: skill?.source, layer } : null)
  const formOf = (stored?: SkillDetail) => ({
    name: from ?? '',
    source: skill?.source ?? 'library',
    description: stored?.description ?? '',
    whenToUse: stored?.whenToUse ?? '',
    body: stored?.body ?? '',
    version: stored?.version ?? undefined,
  })
  // Two projects can each have a skill of one name, so a draft goes by the project as well.
  const project = useStore(shownLayer)?.project ?? layer
  const place = skill && skill.source !== 'library' ? [skill.source, project] : skill?.source
  const draft = useDraft(JSON.stringify(['skill', place, from]), formOf(saved))
  const isLoading = !!from && !saved
  const bound = fieldsOf(draft.value, draft.update)
  const field = (key: 'name' | 'description' | 'whenToUse' | 'body') => ({ ...bound(key), disabled: isLoading })
  const read = () => call('skill.get', { name: from!, source: skill?.source, layer }).then(formOf)
  const save = (): Promise<void> =>
    draft.save(skill && read, (changed, now) =>
      change('skill.save', { ...(now ?? draft.value), ...changed, layer, from, isNew: !from }),
    )
  return (
    <EditorDialog
      name={from}
      newTitle={t('create')}
      isWide
      canSave={!isLoading}
      draft={draft}
      save={save}
      onClose={onClose}
    >
      {error && <Notice tone="error">{error.message}</Notice>}
      <TextField label={c('name')} hint={t('nameHint')} required {...field('name')} />
      {!from && <Destination {...bound('source')} />}
      <TextField label={c('description')} hint={t('descriptionHint')} rows={2} required {...field('description')} />
      <TextField label={t('whenToUse')} {...field('whenToUse')} />
      <TextField label={t('body')} rows={12} isCode {...field('body')} />
    </EditorDialog>
  )
}
