// The groups of fields in a server's editor.
import type { ReactNode } from 'react'
import type { ServerReconnect } from '../../../index.d.ts'
import { fieldsOf } from '../data/useDraft.ts'
import { useStrings } from '../host/language.ts'
import { Checkbox, Select, TextField } from '../ui/controls.tsx'
import { Notice, Toolbar } from '../ui/layout.tsx'
import { ArgumentsField, NumberField, PairsField } from './fields.tsx'
import type { Fields } from './form.ts'
import { strings } from './strings.ts'

interface PartProps {
  value: Fields
  /** Toolroom runs it. A patch file has fewer fields. */
  isStored: boolean
  update(change: Partial<Fields>): void
}

export function Connection({ value, isStored, update }: PartProps): ReactNode {
  const t = useStrings(strings)
  const field = fieldsOf(value, update)
  const transports = (['stdio', 'streamable-http', 'sse'] as const).map((kind) => ({ value: kind, label: t(kind) }))
  return (
    <>
      <Select label={t('transport')} options={transports} {...field('transport')} />
      {value.transport === 'stdio' ? (
        <>
          <TextField label={t('command')} placeholder="npx" isCode required {...field('command')} />
          <ArgumentsField label={t('args')} addLabel={t('addArgument')} canMark={isStored} {...field('args')} />
          <PairsField label={t('env')} addLabel={t('addVariable')} canMark={isStored} {...field('env')} />
        </>
      ) : (
        <>
          <TextField label={t('url')} placeholder="https://" isCode required {...field('url')} />
          <PairsField label={t('headers')} addLabel={t('addHeader')} canMark={isStored} {...field('headers')} />
          {!isStored && <Checkbox label={t('oauth')} checked={value.oauth} onChange={(oauth) => update({ oauth })} />}
          {!isStored && (value.oauth || value.transport === 'sse') && <Notice>{t('bridgeNotice')}</Notice>}
        </>
      )}
    </>
  )
}

export function Tuning({ value, isStored, update }: PartProps): ReactNode {
  const t = useStrings(strings)
  const { enabled = true } = value.reconnect
  const reconnect = (part: ServerReconnect): void => update({ reconnect: { ...value.reconnect, ...part } })
  const [field, retry] = [fieldsOf(value, update), fieldsOf(value.reconnect, reconnect)]
  // Only `null` clears what is stored.
  const limit = (key: 'startupTimeoutMs' | 'toolCallTimeoutMs' | 'maxInstructionBytes') => ({
    value: value[key],
    onChange: (typed?: number) => update({ [key]: typed ?? null }),
  })
  return (
    <>
      {value.transport === 'stdio' && (
        <Toolbar>
          <TextField label={t('cwd')} isCode {...field('cwd')} />
          <TextField label={t('envFile')} isCode {...field('envFile')} />
        </Toolbar>
      )}
      {isStored && value.transport !== 'stdio' && <OAuthClient value={value} update={update} />}
      <Toolbar>
        {isStored && (
          <NumberField
            label={t('startupTimeout')}
            fallback={value.transport === 'stdio' ? 300_000 : 30_000}
            {...limit('startupTimeoutMs')}
          />
        )}
        <NumberField label={t('callTimeout')} fallback={60_000} {...limit('toolCallTimeoutMs')} />
        <NumberField label={t('instructionLimit')} fallback={32_768} {...limit('maxInstructionBytes')} />
      </Toolbar>
      <Checkbox
        label={t('failOnStartup')}
        checked={value.failOnStartupError}
        onChange={(failOnStartupError) => update({ failOnStartupError })}
      />
      <Checkbox
        label={t('reconnect')}
        checked={enabled}
        onChange={(on) => reconnect({ enabled: on ? undefined : false })}
      />
      {enabled && (
        <Toolbar>
          <NumberField label={t('initialDelay')} fallback={500} {...retry('initialDelayMs')} />
          <NumberField label={t('maxDelay')} fallback={30_000} {...retry('maxDelayMs')} />
          <NumberField label={t('maxAttempts')} fallback={10} {...retry('maxAttempts')} />
        </Toolbar>
      )}
    </>
  )
}

function OAuthClient({ value, update }: Omit<PartProps, 'isStored'>): ReactNode {
  const t = useStrings(strings)
  const text = (field: 'oauthClientId' | 'oauthClientSecret' | 'oauthScopes'): ReactNode => (
    <TextField
      label={t(field)}
      isCode
      value={value[field] ?? ''}
      onChange={(typed) => update({ [field]: typed || null })}
    />
  )
  return (
    <fieldset className="tr-mcp-group">
      <legend>{t('oauthClient')}</legend>
      <Toolbar>
        {text('oauthClientId')}
        {text('oauthClientSecret')}
      </Toolbar>
      <Toolbar>
        {text('oauthScopes')}
        <NumberField
          label={t('oauthCallbackPort')}
          value={value.oauthCallbackPort}
          onChange={(port) => update({ oauthCallbackPort: port ?? null })}
        />
      </Toolbar>
    </fieldset>
  )
}
