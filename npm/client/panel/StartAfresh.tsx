import type { ReactNode } from 'react'
import { change } from '../data/useAction.ts'
import { useStrings } from '../host/language.ts'
import { Button } from '../ui/controls.tsx'
import { ConfirmDialog } from '../ui/questions.tsx'
import { useDialog } from '../ui/useDialog.tsx'
import { strings } from './strings.ts'

/** The way out when the database is lost and the user has no backup. */
export function StartAfresh(): ReactNode {
  const t = useStrings(strings)
  const [dialog, open] = useDialog()
  const submit = { label: t('startAfresh'), isDanger: true, run: () => change('health.startAfresh', {}) }
  const ask = (): void => open(ConfirmDialog, { title: t('startAfresh'), text: t('startAfreshWarning'), submit })
  return (
    <>
      <Button onClick={ask}>{t('startAfresh')}</Button>
      {dialog}
    </>
  )
}
