import { type ReactNode, useState } from 'react'
import { act, change } from '../data/useAction.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { Select } from '../ui/controls.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { strings } from './strings.ts'

const CHOICES = [0, 7, 30, 90, 365]

export function Retention(): ReactNode {
  const t = useStrings(strings)
  const current = useQuery('settings.get', {}).data?.sessionRetentionDays ?? 0
  const [days, setDays] = useState<number>()
  const options = [...new Set([...CHOICES, current])].map((choice) => ({
    value: String(choice),
    label: choice ? t('afterDays', { count: choice }) : t('never'),
  }))
  return (
    <>
      <Select
        label={t('retention')}
        hint={current ? t('retentionHint') : undefined}
        value={String(current)}
        options={options}
        onChange={(value) =>
          value === '0' ? act('settings.set', { sessionRetentionDays: null }) : setDays(Number(value))
        }
      />
      {days !== undefined && (
        <Dialog
          title={t('retentionTitle', { days })}
          onClose={() => setDays(undefined)}
          submit={{
            label: t('turnOn'),
            isDanger: true,
            run: () => change('settings.set', { sessionRetentionDays: days }),
          }}
        >
          <p>{t('retentionWarning', { days })}</p>
        </Dialog>
      )}
    </>
  )
}
