import type { ReactNode } from 'react'
import type { PromptText } from '../../../index.d.ts'
import { call } from '../data/api.ts'
import { change } from '../data/useAction.ts'
import { fieldsOf, useDraft } from '../data/useDraft.ts'
import { useStrings } from '../host/language.ts'
import { TextField } from '../ui/controls.tsx'
import { EditorDialog } from '../ui/EditorDialog.tsx'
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
  const { name = '', description = '' } = prompt ?? {}
  const draft = useDraft(`${kind}:${name}:${body.length}`, { name, description, body: prompt?.body ?? body })
  const { value, update } = draft
  const field = fieldsOf(value, update)
  const read = (): Promise<PromptText | undefined> =>
    kind === 'preset'
      ? call('preset.get', { name })
      : call('quickPrompt.list', {}).then(({ items }) => items.find((it) => it.name === name))
  const save = (): Promise<void> =>
    draft.save(prompt && read, (changed, now) =>
      change(`${kind}.save`, {
        ...(now ? changed : value),
        name: value.name.trim(),
        from: prompt?.name,
        isNew: !prompt,
        revision: now?.revision,
      }),
    )
  return (
    <EditorDialog
      name={name}
      newTitle={t(kind === 'preset' ? 'newPreset' : 'newQuick')}
      isWide
      draft={draft}
      save={save}
      onClose={onClose}
    >
      <TextField label={c('name')} required {...field('name')} />
      <TextField label={c('description')} hint={t('descriptionHint')} {...field('description')} />
      <TextField
        label={t('body')}
        required={kind === 'quickPrompt'}
        rows={kind === 'preset' ? 14 : 6}
        {...field('body')}
      />
    </EditorDialog>
  )
}
