import { type ReactNode, useState } from 'react'
import type { BinRow } from '../../../index.d.ts'
import { call } from '../data/api.ts'
import { act, change, showError } from '../data/useAction.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { Button, Checkbox, Select } from '../ui/controls.tsx'
import { useTime } from '../ui/format.ts'
import { Badge, List, Loaded, Row, Toolbar } from '../ui/layout.tsx'
import { strings } from './strings.ts'

const RETENTIONS = [7, 30, 90, 365]

/** Something that cannot be undone, and what the user is told first. */
export interface Question {
  warning: string
  run(): Promise<unknown>
}

export function Bin({ ask }: { ask(question: Question): void }): ReactNode {
  const t = useStrings(strings)
  const bin = useQuery('bin.list', {})
  const entries = bin.data?.items ?? []
  const [ticked, setTicked] = useState<string[]>([])
  const ids = entries.map(({ id }) => id).filter((id) => ticked.includes(id))
  const count = ids.length
  return (
    <>
      <Toolbar>
        <Retention ask={ask} />
        {entries.length > 0 && (
          <Checkbox
            label={t('selectAll')}
            checked={count === entries.length}
            onChange={(on) => setTicked(on ? entries.map(({ id }) => id) : [])}
          />
        )}
        <Button
          variant="danger"
          disabled={count === 0}
          onClick={() => ask({ warning: t('purgeWarning', { count }), run: () => change('bin.purge', { ids }) })}
        >
          {count > 0 ? t('purgeCount', { count }) : t('purge')}
        </Button>
      </Toolbar>
      <Loaded query={bin}>
        {({ items }) => (
          <List label={t('bin')} empty={t('emptyBin')}>
            {items.map((entry) => (
              <Entry
                key={entry.id}
                entry={entry}
                isTicked={ids.includes(entry.id)}
                onTick={(on) => setTicked(on ? [...ids, entry.id] : ids.filter((id) => id !== entry.id))}
              />
            ))}
          </List>
        )}
      </Loaded>
    </>
  )
}

function Retention({ ask }: { ask(question: Question): void }): ReactNode {
  const t = useStrings(strings)
  const current = useQuery('settings.get', {}).data?.binRetentionDays ?? 0

  async function set(days: number): Promise<void> {
    const setting = { binRetentionDays: days || null }
    const count = days && (await call('bin.list', { expiredAfterDays: days, limit: 1 })).total
    if (count === 0) void act('settings.set', setting)
    else ask({ warning: t('retentionWarning', { count }), run: () => change('settings.set', setting) })
  }

  return (
    <Select
      label={t('retention')}
      hideLabel
      value={String(current)}
      options={[...new Set([0, ...RETENTIONS, current])].map((count) => ({
        value: String(count),
        label: count ? t('days', { count }) : t('forEver'),
      }))}
      onChange={(days) => set(Number(days)).catch(showError)}
    />
  )
}

function Entry({
  entry,
  isTicked,
  onTick,
}: {
  entry: BinRow
  isTicked: boolean
  onTick(on: boolean): void
}): ReactNode {
  const [t, time] = [useStrings(strings), useTime()]
  const { id, noun, name, deletedAt, expiresAt } = entry
  const times = [t('deletedAt', { time: time(deletedAt) }), expiresAt && t('expiresAt', { time: time(expiresAt) })]
  return (
    <Row
      title={<Checkbox label={name} checked={isTicked} onChange={onTick} />}
      badges={<Badge>{noun.charAt(0).toUpperCase() + noun.slice(1)}</Badge>}
      detail={times.filter(Boolean).join(' · ')}
      actions={
        <Button
          aria-label={t('actionOn', { action: t('restore'), what: name })}
          onClick={() => act('bin.restore', { id })}
        >
          {t('restore')}
        </Button>
      }
    />
  )
}
