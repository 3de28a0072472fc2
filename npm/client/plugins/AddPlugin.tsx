import type { ReactNode } from 'react'
import { change } from '../data/useAction.ts'
import { useDraft } from '../data/useDraft.ts'
import type { Job } from '../data/useJob.ts'
import { useStrings } from '../host/language.ts'
import { TextField } from '../ui/controls.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { strings } from './strings.ts'

/** The job is the tab's, so that it stays in sight if the dialog is closed. */
export function AddPlugin({ job, onClose }: { job: Job; onClose(): void }): ReactNode {
  const t = useStrings(strings)
  const draft = useDraft('plugin', { package: '' })
  const run = (): Promise<void> => job.run((options) => change('plugin.add', draft.value, options)).then(draft.discard)
  return (
    <Dialog
      title={t('add')}
      progress={{ job, label: t('installing') }}
      submit={{ label: t('install'), disabled: !draft.value.package.trim(), run }}
      draft={draft}
      onClose={onClose}
    >
      <TextField
        isCode
        label={t('package')}
        placeholder="dsh-example"
        hint={t('trust')}
        disabled={job.isRunning}
        value={draft.value.package}
        onChange={(name) => draft.update({ package: name })}
      />
    </Dialog>
  )
}
