import { type ReactNode, useState } from 'react'
import type { CheckLevel, Diagnosis } from '../../../index.d.ts'
import { call } from '../data/api.ts'
import { useAction } from '../data/useAction.ts'
import { useJob } from '../data/useJob.ts'
import { useQuery } from '../data/useQuery.ts'
import { defineStrings, useStrings } from '../host/language.ts'
import { Button } from '../ui/controls.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { saveAs } from '../ui/files.ts'
import { Badge, Disclosure, List, Loaded, Notice, Row, type Tone, Toolbar } from '../ui/layout.tsx'
import { Progress } from '../ui/Progress.tsx'

const strings = defineStrings({
  title: ['Check-up', '体检'],
  probe: ['Also connect to the servers', '同时连接各服务器'],
  probing: ['Connecting…', '正在连接…'],
  report: ['Diagnostics report', '诊断报告'],
  reportNote: [
    'For a bug report. It holds no secret and no conversation.',
    '可附在问题反馈中，不含任何密钥或对话内容。',
  ],
  download: ['Download', '下载'],
  ok: ['Fine', '正常'],
  warn: ['Worth a look', '请留意'],
  error: ['Problem', '有问题'],
  unknown: ['Not checked', '未能检查'],
})

const TONES: Record<CheckLevel, Tone> = { ok: 'success', warn: 'warn', error: 'error', unknown: 'neutral' }

export function Checkup(): ReactNode {
  return (
    <Disclosure title={useStrings(strings)('title')}>
      <Checks />
    </Disclosure>
  )
}

function Checks(): ReactNode {
  const t = useStrings(strings)
  const offline = useQuery('doctor', {})
  const [probed, setProbed] = useState<Diagnosis>()
  const [isReportOpen, setReportOpen] = useState(false)
  const [job, action] = [useJob(), useAction()]
  const probe = (): Promise<void> => job.run((options) => call('doctor', { probe: true }, options)).then(setProbed)
  return (
    <>
      <Toolbar>
        <Button disabled={job.isRunning} onClick={() => action.run(probe)}>
          {t('probe')}
        </Button>
        <Button onClick={() => setReportOpen(true)}>{t('report')}</Button>
      </Toolbar>
      <Progress job={job} label={t('probing')} />
      {action.error && <Notice tone="error">{action.error.message}</Notice>}
      <Loaded query={probed ? { data: probed } : offline}>
        {({ checks }) => (
          <List label={t('title')}>
            {checks.map(({ title, level, detail }, index) => (
              <Row key={index} title={title} detail={detail} actions={<Badge tone={TONES[level]}>{t(level)}</Badge>} />
            ))}
          </List>
        )}
      </Loaded>
      {isReportOpen && <Report onClose={() => setReportOpen(false)} />}
    </>
  )
}

function Report({ onClose }: { onClose(): void }): ReactNode {
  const t = useStrings(strings)
  const report = useQuery('doctor.report', {})
  const run = async (): Promise<void> => saveAs('toolroom-diagnostics.md', report.data?.text ?? '')
  return (
    <Dialog title={t('report')} isWide submit={{ label: t('download'), disabled: !report.data, run }} onClose={onClose}>
      <p className="tr-muted">{t('reportNote')}</p>
      <Loaded query={report}>
        {({ text }) => (
          <pre className="tr-code tr-scroll" tabIndex={0}>
            {text}
          </pre>
        )}
      </Loaded>
    </Dialog>
  )
}
