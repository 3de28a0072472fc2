import { type ReactNode, useEffect, useState } from 'react'
import type { ServerRow } from '../../../index.d.ts'
import { call } from '../data/api.ts'
import { useOnMount } from '../data/hooks.ts'
import { change, useAction } from '../data/useAction.ts'
import { useStrings } from '../host/language.ts'
import { useLayer } from '../scope/layer.ts'
import { TextField } from '../ui/controls.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Notice } from '../ui/layout.tsx'
import { strings } from './strings.ts'

export function SignInDialog({ server, onClose }: { server: ServerRow; onClose(): void }): ReactNode {
  const [t, layer, starting, { name }] = [useStrings(strings), useLayer(), useAction(), server]
  const [url, setUrl] = useState<string | null>(null)
  const [returnedTo, setReturnedTo] = useState('')
  useOnMount(() => starting.run(async () => setUrl((await call('mcp.signIn', { name, layer })).url)))
  useEffect(() => {
    if (server.isSignedIn && !server.needsSignIn) onClose()
  })
  const finish = (): Promise<unknown> => change('mcp.signIn', { name, returnedTo })
  return (
    <Dialog
      title={t('signInTitle', { name })}
      submit={{ label: t('finishSignIn'), disabled: returnedTo.trim() === '', run: finish }}
      onClose={onClose}
    >
      {starting.isBusy && <p className="tr-muted tr-loading">{t('testing')}</p>}
      {starting.error && <Notice tone="error">{starting.error.message}</Notice>}
      {url && (
        <>
          <Notice tone="accent">
            <a href={url} target="_blank" rel="noreferrer">
              {t('openSignIn', { host: new URL(url).host })}
            </a>
          </Notice>
          <TextField
            label={t('returnedTo')}
            hint={t('returnedToHint')}
            isCode
            value={returnedTo}
            onChange={setReturnedTo}
          />
        </>
      )}
    </Dialog>
  )
}
