import { type ReactNode, useState } from 'react'
import { useStore } from '../data/store.ts'
import { useStrings } from '../host/language.ts'
import { TextField } from '../ui/controls.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { waitingForToken } from '../data/pass.ts'
import { signIn } from './signIn.ts'
import { strings } from './strings.ts'

/** Drawn once, by the page's overlay slot, for the panel, the chip and the menu alike. */
export function TokenPrompt(): ReactNode {
  return useStore(waitingForToken).length > 0 && <Prompt />
}

function release(isSignedIn: boolean): void {
  const waiting = waitingForToken.get()
  waitingForToken.set([])
  for (const settle of waiting) settle(isSignedIn)
}

function Prompt(): ReactNode {
  const t = useStrings(strings)
  const [token, setToken] = useState('')
  const submit = { label: t('confirm'), disabled: !token, run: () => signIn(token).then(() => release(true)) }
  return (
    <Dialog title={t('ask')} submit={submit} onClose={() => release(false)}>
      <TextField type="password" label={t('title')} hint={t('once')} value={token} onChange={setToken} />
    </Dialog>
  )
}
