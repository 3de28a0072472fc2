// One way in for any file, folder or repository: the core tells a pack from loose files.
import { type ReactNode, useState } from 'react'
import type { ImportPlan, ImportSource, PackPreview } from '../../../index.d.ts'
import { type ApiError, call, type CallOptions } from '../data/api.ts'
import { useOnMount } from '../data/hooks.ts'
import { change, useAction } from '../data/useAction.ts'
import { useJob } from '../data/useJob.ts'
import { useStrings } from '../host/language.ts'
import { useLayer } from '../scope/layer.ts'
import { Button, Checkbox, TextField } from '../ui/controls.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { pickFiles, toUpload } from '../ui/files.ts'
import { FolderPicker } from '../ui/FolderPicker.tsx'
import { Notice, Toolbar } from '../ui/layout.tsx'
import { common } from '../ui/strings.ts'
import { ReviewDialog } from './ReviewDialog.tsx'
import { strings } from './strings.ts'

type Found = { source: ImportSource } & ({ pack: PackPreview } | { plan: ImportPlan })

interface ImportProps {
  /** Looks for this kind alone. */
  kind?: 'skill' | 'persona' | 'memory'
  /** Where skills go, and memories that are in no folder. */
  into?: Pick<ImportSource, 'scene' | 'skillSource' | 'layer'>
  /** Further fields, below the source. */
  children?: ReactNode
  onClose(): void
}

async function examine(source: ImportSource, options: CallOptions): Promise<Found> {
  try {
    if (!source.kind) return { source, pack: await call('pack.preview', source, options) }
  } catch (error) {
    if ((error as ApiError).code !== 'pack.none') throw error
  }
  return { source, plan: await call('import.plan', source, options) }
}

export function ImportDialog({ kind, into, children, onClose }: ImportProps): ReactNode {
  const [t, c, layer] = [useStrings(strings), useStrings(common), useLayer()]
  const [path, setPath] = useState('')
  const [found, setFound] = useState<Found>()
  const [isPicking, setPicking] = useState(false)
  const [action, job] = [useAction(), useJob()]
  const narrowed = kind && { kind, layer, ...into, numberTaken: kind === 'persona' }
  const look = (source: ImportSource): Promise<void> =>
    job.run((options) => examine({ ...source, ...narrowed }, options)).then(setFound)
  // With no source, the core looks where other agents keep their personas.
  useOnMount(() => kind === 'persona' && action.run(() => look({})))

  async function chooseFiles(): Promise<void> {
    const chosen = await pickFiles({ multiple: kind !== undefined })
    if (chosen.length === 0) return
    await action.run(async () => {
      const files = await Promise.all(chosen.map(toUpload))
      await look(files.length === 1 ? { file: files[0] } : { files })
    })
  }

  const actions = <Button onClick={() => [setFound(undefined), setPicking(false)]}>{t('otherSource')}</Button>
  if (found && 'plan' in found) return <LooseReview {...found} actions={actions} onClose={onClose} />
  if (found) {
    const { source, pack } = found
    const isSnapshot = pack.kind === 'snapshot'
    const op = isSnapshot ? 'snapshot.apply' : 'pack.apply'
    return (
      <ReviewDialog
        title={t(isSnapshot ? 'snapshotImport' : 'packTitle')}
        intro={t(isSnapshot ? 'snapshotIntro' : 'packIntro')}
        report={pack}
        actions={actions}
        apply={(choices) => change(op, { ...source, ...choices, digest: pack.digest })}
        onClose={onClose}
      />
    )
  }
  if (isPicking) return <FolderPicker onPick={(folder) => look({ path: folder })} onClose={() => setPicking(false)} />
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
    >
      <p className="tr-muted">{t(kind ? `${kind}Sources` : 'importDetail')}</p>
      {children}
      <TextField isCode label={t('source')} hint={t('sourceHint')} value={path} onChange={setPath} />
      <Toolbar>
        <Button icon="upload" disabled={job.isRunning} onClick={chooseFiles}>
          {t(kind ? 'chooseFiles' : 'chooseFile')}
        </Button>
        <Button icon="folder" disabled={job.isRunning} onClick={() => setPicking(true)}>
          {c('chooseFolder')}
        </Button>
      </Toolbar>
      {action.error && <Notice tone="error">{action.error.message}</Notice>}
    </Dialog>
  )
}

function LooseReview(props: {
  source: ImportSource
  plan: ImportPlan
  actions: ReactNode
  onClose(): void
}): ReactNode {
  const { source, plan, actions, onClose } = props
  const t = useStrings(strings)
  const hasBundle = plan.items.some(({ kind }) => kind === 'bundle')
  const [turnOn, setTurnOn] = useState(hasBundle)
  const [withTranscripts, setWithTranscripts] = useState(true)
  const job = useJob()
  const options = { ...source, commit: plan.commit ?? undefined, turnOn, skipTranscripts: !withTranscripts }
  return (
    <ReviewDialog
      title={t('importTitle')}
      progress={{ job, label: t('reading') }}
      report={plan}
      actions={actions}
      others={withTranscripts ? plan.transcripts : 0}
      apply={(choices) => job.run((via) => change('import.apply', { ...options, ...choices }, via))}
      onClose={onClose}
    >
      {(hasBundle || plan.items.some(({ kind, outcome }) => kind === 'mcp' && outcome === 'add')) && (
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
