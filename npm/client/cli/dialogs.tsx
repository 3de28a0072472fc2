import type { ReactNode } from 'react'
import type { CliRow } from '../../../index.d.ts'
import { call } from '../data/api.ts'
import { change } from '../data/useAction.ts'
import { fieldsOf, useDraft } from '../data/useDraft.ts'
import { useJob } from '../data/useJob.ts'
import { useStrings } from '../host/language.ts'
import { useLayer } from '../scope/layer.ts'
import { TextField } from '../ui/controls.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { EditorDialog } from '../ui/EditorDialog.tsx'
import { common } from '../ui/strings.ts'
import { strings } from './strings.ts'

export function CliEditor({ tool, onClose }: { tool?: CliRow; onClose(): void }): ReactNode {
  const [t, c] = [useStrings(strings), useStrings(common)]
  const { name = '', command = '', note = '', keyVariable = '' } = tool ?? {}
  const draft = useDraft(`cli:${name}`, { name, command, note, keyVariable })
  const field = fieldsOf(draft.value, draft.update)
  const read = (): Promise<CliRow | undefined> =>
    call('cli.list', {}).then(({ items }) => items.find((it) => it.name === name))
  const save = (): Promise<void> =>
    draft.save(tool && read, (changed, now) =>
      change('cli.save', { ...(now ? changed : draft.value), name: draft.value.name.trim(), isNew: !tool }),
    )
  return (
    <EditorDialog name={name} newTitle={t('register')} draft={draft} save={save} onClose={onClose}>
      <TextField label={c('name')} required disabled={!!tool} {...field('name')} />
      <TextField label={t('command')} hint={t('commandHint')} isCode {...field('command')} />
      <TextField label={t('note')} {...field('note')} />
      <TextField label={t('keyVariable')} hint={t('keyVariableHint')} isCode {...field('keyVariable')} />
    </EditorDialog>
  )
}

/** Shows the commands before any of them runs. */
export function ProbeDialog({ tool: { name, probeCommands }, onClose }: { tool: CliRow; onClose(): void }): ReactNode {
  const t = useStrings(strings)
  const [layer, job] = [useLayer(), useJob()]
  const run = (): Promise<unknown> => job.run((options) => change('cli.probe', { name, layer }, options))
  return (
    <Dialog
      title={t('probeName', { name })}
      progress={{ job, label: t('probing') }}
      onClose={onClose}
      submit={{ label: t('run'), run }}
    >
      <p>{t('probeHint')}</p>
      <pre className="tr-code">{probeCommands.join('\n')}</pre>
    </Dialog>
  )
}
