// One way in for any file, folder or repository: the core tells a pack from loose files.
import { type ReactNode, useState } from 'react'
import type { ImportPlan, PackPreview, Upload } from '../../../index.d.ts'
import { type ApiError, call, type CallOptions } from '../data/api.ts'
import { change, useAction } from '../data/useAction.ts'
import { useJob } from '../data/useJob.ts'
import { useStrings } from '../host/language.ts'
import { Button, Checkbox, TextField } from '../ui/controls.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { pickFiles, toUpload } from '../ui/files.ts'
import { Notice } from '../ui/layout.tsx'
import { ReviewDialog } from './ReviewDialog.tsx'
import { strings } from './strings.ts'

type Source = { path: string } | { file: Upload }
type Found = { source: Source } & ({ pack: PackPreview } | { plan: ImportPlan })

async function examine(source: Source, options: CallOptions): Promise<Found> {
  try {
    return { source, pack: await call('pack.preview', source, options) }
  } catch (error) {
    if ((error as ApiError).code !== 'pack.none') throw error
    return { source, plan: await call('import.plan', source, options) }
  }
}

export function ImportDialog({ onClose }: { onClose(): void }): ReactNode {
  const t = useStrings(strings)
  const [path, setPath] = useState('')
  const [found, setFound] = useState<Found>()
  const [action, job] = [useAction(), useJob()]
  const look = (source: Source): Promise<void> => job.run((options) => examine(source, options)).then(setFound)

  async function chooseFile(): Promise<void> {
    const [file] = await pickFiles()
    if (file) await action.run(async () => look({ file: await toUpload(file) }))
  }

  if (found && 'plan' in found) return <LooseReview {...found} onClose={onClose} />
  if (found) {
    const { source, pack } = found
    const isSnapshot = pack.kind === 'snapshot'
    const op = isSnapshot ? 'snapshot.apply' : 'pack.apply'
    return (
      <ReviewDialog
        title={t(isSnapshot ? 'snapshotImport' : 'packTitle')}
        intro={t(isSnapshot ? 'snapshotIntro' : 'packIntro')}
        report={pack}
        apply={(choices) => change(op, { ...source, ...choices, digest: pack.digest })}
        onClose={onClose}
      />
    )
  }
  return (
    <Dialog
      title={t('importTitle')}
      progress={{ job, label: t('reading') }}
      onClose={onClose}
      submit={{
        label: t('preview'),
        disabled: !path.trim() || job.isRunning,
        run: () => look({ path }),
        staysOpen: true,
      }}
      actions={
        <Button disabled={job.isRunning} onClick={chooseFile}>
          {t('chooseFile')}
        </Button>
      }
    >
      <p className="tr-muted">{t('importDetail')}</p>
      <TextField isCode label={t('source')} hint={t('sourceHint')} value={path} onChange={setPath} />
      {action.error && <Notice tone="error">{action.error.message}</Notice>}
    </Dialog>
  )
}

function LooseReview({ source, plan, onClose }: { source: Source; plan: ImportPlan; onClose(): void }): ReactNode {
  const t = useStrings(strings)
  const [turnOn, setTurnOn] = useState(false)
  const [withTranscripts, setWithTranscripts] = useState(true)
  const job = useJob()
  const options = { ...source, commit: plan.commit ?? undefined, turnOn, skipTranscripts: !withTranscripts }
  return (
    <ReviewDialog
      title={t('importTitle')}
      progress={{ job, label: t('reading') }}
      report={plan}
      others={withTranscripts ? plan.transcripts : 0}
      apply={(choices) => job.run((via) => change('import.apply', { ...options, ...choices }, via))}
      onClose={onClose}
    >
      {plan.items.some(({ kind, outcome }) => kind === 'mcp' && outcome === 'add') && (
        <Checkbox label={t('turnOn')} checked={turnOn} onChange={setTurnOn} />
      )}
      {plan.transcripts > 0 && (
        <Checkbox
          label={t('transcripts', { count: plan.transcripts })}
          checked={withTranscripts}
          onChange={setWithTranscripts}
        />
      )}
    </ReviewDialog>
  )
}
