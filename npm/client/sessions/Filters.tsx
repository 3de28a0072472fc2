import { type ReactNode, useState } from 'react'
import type { SessionProject } from '../../../index.d.ts'
import { useStrings } from '../host/language.ts'
import { Select, TextField } from '../ui/controls.tsx'
import { Toolbar } from '../ui/layout.tsx'
import { strings } from './strings.ts'

const DAY_MS = 24 * 60 * 60 * 1000
const PERIODS = ['7', '30', '365']

export type Shown = 'archived' | 'live' | 'all'

export interface Filter {
  project?: string
  since?: number
  until?: number
}

interface FiltersProps {
  /** Absent during a search, which covers all conversations. */
  shown?: Shown
  onShown(shown: Shown): void
  projects: SessionProject[]
  filter: Filter
  onFilter(filter: Filter): void
}

export function Filters({ shown, onShown, projects, filter, onFilter }: FiltersProps): ReactNode {
  const t = useStrings(strings)
  const [dates, setDates] = useState({ period: '', from: '', to: '' })

  function changeDates(change: Partial<typeof dates>): void {
    const next = { ...dates, ...change }
    setDates(next)
    onFilter({ project: filter.project, ...rangeOf(next) })
  }

  return (
    <>
      <Toolbar>
        {shown && (
          <Select
            label={t('state')}
            hideLabel
            value={shown}
            onChange={onShown}
            options={(['archived', 'live', 'all'] as const).map((value) => ({ value, label: t(value) }))}
          />
        )}
        <Select
          label={t('project')}
          hideLabel
          value={filter.project ?? ''}
          onChange={(project) => onFilter({ ...filter, project: project || undefined })}
          options={[{ value: '', label: t('allProjects') }, ...projectOptions(projects)]}
        />
        <Select
          label={t('period')}
          hideLabel
          value={dates.period}
          onChange={(period) => changeDates({ period })}
          options={[
            { value: '', label: t('anyTime') },
            ...PERIODS.map((days) => ({ value: days, label: t('lastDays', { days }) })),
            { value: 'between', label: t('between') },
          ]}
        />
      </Toolbar>
      {dates.period === 'between' && (
        <Toolbar>
          <TextField type="date" label={t('from')} value={dates.from} onChange={(from) => changeDates({ from })} />
          <TextField type="date" label={t('to')} value={dates.to} onChange={(to) => changeDates({ to })} />
        </Toolbar>
      )}
    </>
  )
}

/** By title or, where two share one, by path. */
export function projectOptions(projects: SessionProject[]): { value: string; label: string }[] {
  const isShared = (name: string): boolean => projects.filter(({ title }) => title === name).length > 1
  return projects.map(({ path, title }) => ({ value: path, label: isShared(title) ? path : title }))
}

/** Typed dates are whole days in the browser's time zone. */
function rangeOf({ period, from, to }: { period: string; from: string; to: string }): Filter {
  if (period !== 'between') return period ? { since: Date.now() - Number(period) * DAY_MS } : {}
  const time = (day: string, clock: string): number | undefined => new Date(`${day}T${clock}`).getTime() || undefined
  return { since: time(from, '00:00:00'), until: time(to, '23:59:59.999') }
}
