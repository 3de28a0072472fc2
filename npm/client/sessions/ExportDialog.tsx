import { type ReactNode, useState } from 'react'
import type { SessionDetail, SessionExportFormat } from '../../../index.d.ts'
import { call, type CallOptions } from '../data/api.ts'
import { change } from '../data/useAction.ts'
import { useJob } from '../data/useJob.ts'
import { useStrings } from '../host/language.ts'
import { Select, TextField } from '../ui/controls.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { download, saveAs } from '../ui/files.ts'
import { common } from '../ui/strings.ts'
import { DetailSelect } from './parts.tsx'
import { strings } from './strings.ts'

export function ExportDialog({ ids, onClose }: { ids: string[]; onClose(): void }): ReactNode {
  const [t, c] = [useStrings(strings), useStrings(common)]
  const [format, setFormat] = useState<SessionExportFormat>('markdown')
  const [detail, setDetail] = useState<SessionDetail>('text')
  const [folder, setFolder] = useState('')
  const job = useJob()

  async function save(options: CallOptions): Promise<void> {
    if (folder.trim()) return void (await change('session.exportTo', { ids, format, detail, folder }, options))
    const { files, zip } = await call('session.export', { ids, format, detail, zip: ids.length > 1 }, options)
    if (zip) download(zip)
    for (const { name, text } of files) saveAs(name, text)
  }

  return (
    <Dialog
      title={t('exportTitle', { count: ids.length })}
      progress={{ job, label: t('working') }}
      onClose={onClose}
      submit={{ label: c('export'), run: () => job.run(save) }}
    >
      <Select<SessionExportFormat>
        label={t('format')}
        value={format}
        onChange={setFormat}
        options={(['markdown', 'jsonl'] as const).map((value) => ({ value, label: t(value) }))}
      />
      <DetailSelect value={detail} onChange={setDetail} />
      <TextField label={t('folder')} hint={t('folderHint')} value={folder} onChange={setFolder} />
    </Dialog>
  )
}
