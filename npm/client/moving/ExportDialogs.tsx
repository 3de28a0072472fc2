import { type ReactNode, useState } from 'react'
import type { PackExported } from '../../../index.d.ts'
import type { CallOptions } from '../data/api.ts'
import { change } from '../data/useAction.ts'
import { useJob } from '../data/useJob.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { useChatLayer } from '../scope/layer.ts'
import { Checkbox, Select, TextField } from '../ui/controls.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { download } from '../ui/files.ts'
import { Empty } from '../ui/layout.tsx'
import { common } from '../ui/strings.ts'
import { Remarks } from './Remarks.tsx'
import { kinds, strings } from './strings.ts'

interface ExportProps {
  title: string
  disabled?: boolean
  run(options: CallOptions): Promise<PackExported>
  onClose(): void
  children: ReactNode
}

/** It stays open afterwards only to say what was left out. */
function ExportDialog({ title, disabled, run, onClose, children }: ExportProps): ReactNode {
  const [t, c] = [useStrings(strings), useStrings(common)]
  const [notes, setNotes] = useState<string[]>()
  const job = useJob()

  async function exportNow(): Promise<void> {
    const done = await job.run(run)
    if (done.download) download(done.download)
    if (done.notes.length > 0) setNotes(done.notes)
    else onClose()
  }

  const submit = notes ? undefined : { label: c('export'), disabled, run: exportNow, staysOpen: true }
  return (
    <Dialog title={title} progress={{ job, label: title }} submit={submit} onClose={onClose}>
      {notes ? <Remarks title={t('leftOut')} lines={notes} /> : children}
    </Dialog>
  )
}

export function ExportSceneDialog({ scene: given, onClose }: { scene?: string; onClose(): void }): ReactNode {
  const t = useStrings(strings)
  const layer = useChatLayer()
  const [replace, setReplace] = useState(false)
  const names = useQuery('scene.list', {}).data?.items.map(({ name }) => name)
  const project = useQuery('projectPack.get', { layer }).data?.path
  const [picked, setPicked] = useState(given)
  const [target, setTarget] = useState<'asZip' | 'asProject' | 'asFolder'>('asZip')
  const [folder, setFolder] = useState('')
  const scene = picked ?? names?.[0] ?? ''
  const path = { asZip: undefined, asProject: project ?? undefined, asFolder: folder.trim() }[target]
  const targets = (['asZip', 'asProject', 'asFolder'] as const).filter((each) => each !== 'asProject' || project)
  return (
    <ExportDialog
      title={t('share')}
      disabled={!scene || path === ''}
      run={(via) => change('pack.export', { scene, path, layer, replace }, via)}
      onClose={onClose}
    >
      <p className="tr-muted">{t('shareDetail')}</p>
      {names?.length === 0 ? (
        <Empty>{t('noScenes')}</Empty>
      ) : (
        <>
          <Select
            label={t('scene')}
            value={scene}
            options={(names ?? []).map((name) => ({ value: name, label: name }))}
            onChange={setPicked}
          />
          <Select
            label={t('saveAs')}
            value={target}
            options={targets.map((value) => ({ value, label: t(value) }))}
            onChange={(value: typeof target) => setTarget(value)}
          />
          {target === 'asFolder' && <TextField isCode label={t('folder')} value={folder} onChange={setFolder} />}
          {target !== 'asZip' && <Checkbox label={t('replacePack')} checked={replace} onChange={setReplace} />}
        </>
      )}
    </ExportDialog>
  )
}

const PARTS = ['mcp', 'skill', 'persona', 'bundle', 'memory', 'preset', 'scene', 'switches', 'settings'] as const

export function SnapshotDialog({ onClose }: { onClose(): void }): ReactNode {
  const t = useStrings(strings)
  const [withSecrets, setWithSecrets] = useState(false)
  const [without, setWithout] = useState<string[]>([])
  const kind = useStrings(kinds)
  const op = withSecrets ? 'snapshot.exportWithSecrets' : 'snapshot.export'
  return (
    <ExportDialog title={t('snapshot')} run={(via) => change(op, { without }, via)} onClose={onClose}>
      <p>{t('snapshotDetail')}</p>
      <div className="tr-parts" role="group" aria-label={t('parts')}>
        {PARTS.map((part) => (
          <Checkbox
            key={part}
            label={part === 'switches' || part === 'settings' ? t(part) : kind(part)}
            checked={!without.includes(part)}
            onChange={(on) => setWithout(on ? without.filter((other) => other !== part) : [...without, part])}
          />
        ))}
      </div>
      <Checkbox label={t('withSecrets')} checked={withSecrets} onChange={setWithSecrets} />
      <p className="tr-muted">{t('withSecretsHint')}</p>
    </ExportDialog>
  )
}
