import { type ReactNode, useState } from 'react'
import { change } from '../data/useAction.ts'
import { useJob } from '../data/useJob.ts'
import { useOnce } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { Dialog } from '../ui/Dialog.tsx'
import { Notice } from '../ui/layout.tsx'
import { Pending } from './Pending.tsx'
import { Remarks } from './Remarks.tsx'
import { strings } from './strings.ts'

export function EjectDialog({ onClose }: { onClose(): void }): ReactNode {
  const t = useStrings(strings)
  const preview = useOnce('eject.preview', {})
  const [summary, setSummary] = useState<string>()
  const job = useJob()
  if (!preview.data) return <Pending title={t('eject')} query={preview} onClose={onClose} />
  const { servers, rows, skills, patchFile, skillsFolder, leftBehind, removeCommand } = preview.data
  const hasWork = servers.length + rows.length + skills.length > 0 && !summary
  const run = (): Promise<void> =>
    job.run((via) => change('eject.apply', {}, via)).then((done) => setSummary(done.summary))
  const serverLines = servers.map(({ name, secrets }) =>
    secrets.length > 0 ? t('ejectServerSecrets', { name, secrets: secrets.join(t('comma')) }) : name,
  )
  return (
    <Dialog
      isWide
      title={t('eject')}
      progress={{ job, label: t('eject') }}
      submit={hasWork ? { label: t('ejectRun'), run, staysOpen: true } : undefined}
      onClose={onClose}
    >
      {hasWork ? (
        <>
          <Remarks title={t('ejectServers', { path: patchFile })} lines={serverLines} />
          {servers.some(({ secrets }) => secrets.length > 0) && (
            <Notice tone="warn">{t('ejectSecrets', { path: patchFile })}</Notice>
          )}
          <Remarks title={t('ejectRows')} lines={rows} />
          <Remarks title={t('ejectSkills', { path: skillsFolder })} lines={skills} />
        </>
      ) : (
        <Notice tone="success">
          <p>{summary ?? t('ejectNothing')}</p>
          <p>{t('ejectNext')}</p>
          <code className="tr-code">{removeCommand}</code>
        </Notice>
      )}
      <Remarks title={t('ejectLeft')} lines={leftBehind} />
    </Dialog>
  )
}
