import type { ReactNode } from 'react'
import type { Job } from '../data/useJob.ts'
import { useStrings } from '../host/language.ts'
import { Button } from './controls.tsx'
import './layout.css'
import { common } from './strings.ts'

/** A bar with Cancel while a job runs, and nothing otherwise. */
export function Progress({ job, label }: { job: Job; label: string }): ReactNode {
  const t = useStrings(common)
  if (!job.isRunning) return null
  const { done = 0, total = 0, step } = job.state ?? {}
  return (
    <div className="tr-progress">
      <div className="tr-grow">
        <p className="tr-muted" role="status">
          {job.isCancelling ? t('cancelling') : step || label}
          {total > 0 && ` ${done} / ${total}`}
        </p>
        <progress aria-label={label} max={total || undefined} value={total ? done : undefined} />
      </div>
      <Button disabled={job.isCancelling} onClick={job.cancel}>
        {t('cancel')}
      </Button>
    </div>
  )
}
