import { type ReactNode, useState } from 'react'
import { change } from '../data/useAction.ts'
import { useStrings } from '../host/language.ts'
import { Button } from '../ui/controls.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { strings } from './strings.ts'

/** The way out when the database is lost and the user has no backup. */
export function StartAfresh(): ReactNode {
  const t = useStrings(strings)
  const [isAsking, setAsking] = useState(false)
  const submit = { label: t('startAfresh'), isDanger: true, run: () => change('health.startAfresh', {}) }
  return (
    <>
      <Button onClick={() => setAsking(true)}>{t('startAfresh')}</Button>
      {isAsking && (
        <Dialog title={t('startAfresh')} onClose={() => setAsking(false)} submit={submit}>
          <p>{t('startAfreshWarning')}</p>
        </Dialog>
      )}
    </>
  )
}
