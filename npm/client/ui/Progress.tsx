import type { ReactNode } from 'react'
import type { Job } from '../data/useJob.ts'
import { useStrings } from '../host/language.ts'
import { Button } from './controls.tsx'
import './layout.css'
import { common } from './strings.ts'

export interface ProgressProps {
  job: Job
  label: string
}

/** A bar with Cancel while a job runs, and nothing otherwise. */
export function Progress({ job, label }: ProgressProps): ReactNode {
  const t = useStrings(common)
  if (!job.isRunning) return null
  return (
    <ProgressBar {...job.state} label={label} step={job.isCancelling ? t('cancelling') : job.state?.step}>
      <Button disabled={job.isCancelling} onClick={job.cancel}>
        {t('cancel')}
      </Button>
    </ProgressBar>
  )
}

interface ProgressBarProps {
  label: string
  /** Shown in place of the label. */
  step?: string | null
  done?: number
  /** Without one, the bar only shows that work is going on. */
  total?: number
  children?: ReactNode
}

export function ProgressBar({ label, step, done = 0, total = 0, children }: ProgressBarProps): ReactNode {
  return (
    <div className="tr-progress">
      <div className="tr-grow">
        <p className="tr-muted" role="status">
          {step || label}
          {total > 0 && ` ${done} / ${total}`}
        </p>
        <progress aria-label={label} max={total || undefined} value={total ? done : undefined} />
      </div>
      {children}
    </div>
  )
}
