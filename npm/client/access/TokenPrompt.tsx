import { type ReactNode, useState } from 'react'
import { useStore } from '../data/store.ts'
import { defineStrings, useStrings } from '../host/language.ts'
import { TextField } from '../ui/controls.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { waitingForToken } from './pass.ts'
import { signIn } from './signIn.ts'

const strings = defineStrings({
  title: ['Enter the access token', '输入访问令牌'],
  token: ['Access token', '访问令牌'],
  once: ['This browser will not ask again until DSH restarts.', '在 DSH 重启之前，此浏览器不会再次询问。'],
  go: ['Confirm', '确认'],
})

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
  const submit = { label: t('go'), disabled: !token, run: () => signIn(token).then(() => release(true)) }
  return (
    <Dialog title={t('title')} submit={submit} onClose={() => release(false)}>
      <TextField type="password" label={t('token')} hint={t('once')} value={token} onChange={setToken} />
    </Dialog>
  )
}
