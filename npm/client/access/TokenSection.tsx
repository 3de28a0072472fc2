import { type ReactNode, useState } from 'react'
import { change } from '../data/useAction.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { Button, TextField } from '../ui/controls.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Badge, Disclosure, Loaded, Toolbar } from '../ui/layout.tsx'
import { signIn } from './signIn.ts'
import { strings } from './strings.ts'

type Step = 'set' | 'change' | 'switchOff' | 'switchOn' | 'remove'

const STEPS: Record<'none' | 'on' | 'off', Step[]> = {
  none: ['set'],
  on: ['change', 'switchOff', 'remove'],
  off: ['switchOn', 'change', 'remove'],
}

export function TokenSection(): ReactNode {
  const t = useStrings(strings)
  const access = useQuery('access.get', {})
  const [step, setStep] = useState<Step>()
  const state = access.data?.state
  return (
    <Disclosure
      title={t('title')}
      badges={state && <Badge tone={state === 'on' ? 'success' : 'neutral'}>{t(state)}</Badge>}
    >
      <p className="tr-muted">{t('intro')}</p>
      <Loaded query={access}>
        {(info) =>
          info.source === 'config' || info.source === 'environment' ? (
            <p className="tr-muted">{t(info.source)}</p>
          ) : (
            <Toolbar>
              {STEPS[info.state].map((offered) => (
                <Button key={offered} onClick={() => setStep(offered)}>
                  {t(offered)}
                </Button>
              ))}
            </Toolbar>
          )
        }
      </Loaded>
      {step && <TokenDialog step={step} onClose={() => setStep(undefined)} />}
    </Disclosure>
  )
}

function TokenDialog({ step, onClose }: { step: Step; onClose(): void }): ReactNode {
  const t = useStrings(strings)
  const [current, setCurrent] = useState('')
  const [token, setToken] = useState('')
  const [asksCurrent, asksNew] = [step !== 'set', step === 'set' || step === 'change']

  // Signing in before and after spares the user a second prompt for what they have just typed.
  async function run(): Promise<void> {
    if (asksCurrent) await signIn(current)
    if (asksNew) await change('access.set', { token, current })
    else if (step === 'remove') await change('access.remove', { current })
    else await change('access.switch', { on: step === 'switchOn', current })
    await signIn(asksNew ? token : current)
  }

  function generate(): void {
    const bytes = crypto.getRandomValues(new Uint8Array(16))
    setToken([...bytes].map((byte) => byte.toString(16).padStart(2, '0')).join(''))
  }

  const disabled = (asksCurrent && !current) || (asksNew && !token)
  return (
    <Dialog
      title={t(step)}
      submit={{ label: t('confirm'), isDanger: step === 'remove', disabled, run }}
      actions={asksNew && <Button onClick={generate}>{t('generate')}</Button>}
      onClose={onClose}
    >
      {asksCurrent && (
        <TextField type="password" label={t('current')} hint={t('forgot')} value={current} onChange={setCurrent} />
      )}
      {asksNew && <TextField isCode label={t('next')} hint={t('nextNote')} value={token} onChange={setToken} />}
    </Dialog>
  )
}
