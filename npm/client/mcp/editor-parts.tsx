// The groups of fields in a server's editor.
import type { ReactNode } from 'react'
import type { ServerReconnect } from '../../../index.d.ts'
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
  const transports = (['stdio', 'streamable-http', 'sse'] as const).map((kind) => ({ value: kind, label: t(kind) }))
  return (
    <>
      <Select
        label={t('transport')}
        value={value.transport}
        options={transports}
        onChange={(transport) => update({ transport })}
      />
      {value.transport === 'stdio' ? (
        <>
          <TextField
            label={t('command')}
            placeholder="npx"
            isCode
            required
            value={value.command}
            onChange={(command) => update({ command })}
          />
          <ArgumentsField
            label={t('args')}
            addLabel={t('addArgument')}
            canMark={isStored}
            items={value.args}
            onChange={(args) => update({ args })}
          />
          <PairsField
            label={t('env')}
            addLabel={t('addVariable')}
            canMark={isStored}
            items={value.env}
            onChange={(env) => update({ env })}
          />
        </>
      ) : (
        <>
          <TextField
            label={t('url')}
            placeholder="https://"
            isCode
            required
            value={value.url}
            onChange={(url) => update({ url })}
          />
          <PairsField
            label={t('headers')}
            addLabel={t('addHeader')}
            canMark={isStored}
            items={value.headers}
            onChange={(headers) => update({ headers })}
          />
          {!isStored && <Checkbox label={t('oauth')} checked={value.oauth} onChange={(oauth) => update({ oauth })} />}
          {!isStored && (value.oauth || value.transport === 'sse') && <Notice>{t('bridgeNotice')}</Notice>}
        </>
      )}
    </>
  )
}

export function Tuning({ value, isStored, update }: PartProps): ReactNode {
  const t = useStrings(strings)
  const { enabled = true, initialDelayMs, maxDelayMs, maxAttempts } = value.reconnect
  const reconnect = (part: ServerReconnect): void => update({ reconnect: { ...value.reconnect, ...part } })
  return (
    <>
      {value.transport === 'stdio' && (
        <Toolbar>
          <TextField label={t('cwd')} isCode value={value.cwd} onChange={(cwd) => update({ cwd })} />
          <TextField label={t('envFile')} isCode value={value.envFile} onChange={(envFile) => update({ envFile })} />
        </Toolbar>
      )}
      {isStored && value.transport !== 'stdio' && <OAuthClient value={value} update={update} />}
      <Toolbar>
        {isStored && (
          <NumberField
            label={t('startupTimeout')}
            fallback={value.transport === 'stdio' ? 300_000 : 30_000}
            value={value.startupTimeoutMs}
            onChange={(ms) => update({ startupTimeoutMs: ms ?? null })}
          />
        )}
        <NumberField
          label={t('callTimeout')}
          fallback={60_000}
          value={value.toolCallTimeoutMs}
          onChange={(ms) => update({ toolCallTimeoutMs: ms ?? null })}
        />
        <NumberField
          label={t('instructionLimit')}
          fallback={32_768}
          value={value.maxInstructionBytes}
          onChange={(bytes) => update({ maxInstructionBytes: bytes ?? null })}
        />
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
          <NumberField
            label={t('initialDelay')}
            fallback={500}
            value={initialDelayMs}
            onChange={(ms) => reconnect({ initialDelayMs: ms })}
          />
          <NumberField
            label={t('maxDelay')}
            fallback={30_000}
            value={maxDelayMs}
            onChange={(ms) => reconnect({ maxDelayMs: ms })}
          />
          <NumberField
            label={t('maxAttempts')}
            fallback={10}
            value={maxAttempts}
            onChange={(count) => reconnect({ maxAttempts: count })}
          />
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
