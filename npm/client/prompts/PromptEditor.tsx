import type { ReactNode } from 'react'
import type { PromptText } from '../../../index.d.ts'
import { change } from '../data/useAction.ts'
import { useDraft } from '../data/useDraft.ts'
import { useStrings } from '../host/language.ts'
import { TextField } from '../ui/controls.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { common } from '../ui/strings.ts'
import { strings } from './strings.ts'

export interface Editing {
  kind: 'preset' | 'quickPrompt'
  prompt?: PromptText
  /** What a new one starts with. */
  body?: string
}

/** What each list on the tab is given. */
export interface ListProps {
  isShown(row: { name: string; description: string }): boolean
  onEdit(editing: Editing): void
}

export function PromptEditor({ kind, prompt, body = '', onClose }: Editing & { onClose(): void }): ReactNode {
  const [t, c] = [useStrings(strings), useStrings(common)]
  const { name = '', description = '', revision } = prompt ?? {}
  const draft = useDraft(`${kind}:${name}:${body.length}`, { name, description, revision, body: prompt?.body ?? body })
  const { value } = draft
  // A draft that outlives the dialog keeps the revision that it was typed against.
  const update: typeof draft.update = (fields) => draft.update({ ...fields, revision: value.revision })
  const save = (): Promise<unknown> =>
    change(`${kind}.save`, { ...value, name: value.name.trim(), from: prompt?.name, isNew: !prompt }).then(
      draft.discard,
    )
  return (
    <Dialog
      title={prompt ? t('editTitle', { name }) : t(kind === 'preset' ? 'newPreset' : 'newQuick')}
      isWide
      submit={{ label: c('save'), run: save }}
      onCancel={draft.discard}
      onClose={onClose}
    >
      <TextField label={c('name')} required value={value.name} onChange={(name) => update({ name })} />
      <TextField
        label={c('description')}
        hint={t('descriptionHint')}
        value={value.description}
        onChange={(description) => update({ description })}
      />
      <TextField
        label={t('body')}
        required={kind === 'quickPrompt'}
        rows={kind === 'preset' ? 14 : 6}
        value={value.body}
        onChange={(body) => update({ body })}
      />
    </Dialog>
  )
}
