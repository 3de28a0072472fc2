import type { ReactNode } from 'react'
import { act, change } from '../data/useAction.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { Select } from '../ui/controls.tsx'
import { ConfirmDialog } from '../ui/questions.tsx'
import { useDialog } from '../ui/useDialog.tsx'
import { strings } from './strings.ts'

const CHOICES = [0, 7, 30, 90, 365]

export function Retention(): ReactNode {
  const t = useStrings(strings)
  const current = useQuery('settings.get', {}).data?.sessionRetentionDays ?? 0
  const [dialog, open] = useDialog()
  const options = [...new Set([...CHOICES, current])].map((choice) => ({
    value: String(choice),
    label: choice ? t('afterDays', { count: choice }) : t('never'),
  }))

  function set(days: number): void {
    if (days === 0) return void act('settings.set', { sessionRetentionDays: null })
    const submit = {
      label: t('turnOn'),
      isDanger: true,
      run: () => change('settings.set', { sessionRetentionDays: days }),
    }
    open(ConfirmDialog, { title: t('retentionTitle', { days }), text: t('retentionWarning', { days }), submit })
  }

  return (
    <>
      <Select
        label={t('retention')}
        hint={current ? t('retentionHint') : undefined}
        value={String(current)}
        options={options}
        onChange={(value) => set(Number(value))}
      />
      {dialog}
    </>
  )
}
