import type { ReactNode } from 'react'
import type { ServerDefinition, ServerReconnect, ServerRow } from '../../../index.d.ts'
import { call } from '../data/api.ts'
import { change, useAction } from '../data/useAction.ts'
import { useDraft } from '../data/useDraft.ts'
import { useStrings } from '../host/language.ts'
import { useLayer } from '../scope/layer.ts'
import { Button, Checkbox, Select, TextField } from '../ui/controls.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Disclosure, Notice, Toolbar } from '../ui/layout.tsx'
import { common } from '../ui/strings.ts'
import { ArgumentsField, NumberField, type Pair, PairsField } from './fields.tsx'
import { startQuietly } from './start.ts'
import { isReadOnlyOrigin } from './origin.ts'
import { strings } from './strings.ts'
import { Target } from './Target.tsx'
import { TestOutcome, useTest } from './Test.tsx'

const BLANK: ServerDefinition = {
  transport: 'stdio',
  command: '',
  args: [],
  cwd: '',
  env: {},
  envFile: '',
  url: '',
  headers: {},
  oauth: false,
  toolCallTimeoutMs: null,
  failOnStartupError: false,
  maxInstructionBytes: null,
  reconnect: {},
}

type Fields = Omit<ServerDefinition, 'env' | 'headers'> & { env: Pair[]; headers: Pair[] }

interface PartProps {
  value: Fields
  update(change: Partial<Fields>): void
}

function toFields(definition: ServerDefinition): Fields {
  const pairs = (map: object): Pair[] => Object.entries(map)
  return { ...definition, env: pairs(definition.env), headers: pairs(definition.headers) }
}

const filled = (pairs: Pair[]): Pair[] => pairs.filter((pair) => pair.join('') !== '')

function hasUsableNames(pairs: Pair[]): boolean {
  const names = filled(pairs).map(([name]) => name.trim())
  return !names.includes('') && new Set(names).size === names.length
}

export function ServerEditor({ server, onClose }: { server?: ServerRow; onClose(): void }): ReactNode {
  const [t, c, layer] = [useStrings(strings), useStrings(common), useLayer()]
  const initial = { name: server?.name ?? '', note: server?.note ?? '', ...toFields(server?.definition ?? BLANK) }
  const { value, update, discard, detach } = useDraft(`mcp:edit:${initial.name}`, initial)
  const { name, note, ...fields } = value
  const definition: ServerDefinition = {
    ...fields,
    // A row that was added and left blank is no argument, but an empty one that was there before is.
    args: initial.args.includes('') ? fields.args : fields.args.filter(Boolean),
    env: Object.fromEntries(filled(fields.env)),
    headers: Object.fromEntries(filled(fields.headers)),
  }
  const isReadOnly = server !== undefined && isReadOnlyOrigin(server.origin)
  const edit = isReadOnly ? {} : definition
  const test = useTest({ name: name || undefined, layer, ...edit })
  const revealing = useAction()
  const group = value.transport === 'stdio' ? 'env' : 'headers'
  const isSound = hasUsableNames(value[group])

  async function save(): Promise<void> {
    const saved = await change('mcp.save', { name, note, isNew: !server, ...edit })
    if (!server) startQuietly(saved.name, layer)
    discard()
  }

  const reveal = (): unknown => revealing.run(async () => detach(toFields(await call('mcp.reveal', { name }))))

  return (
    <Dialog
      title={server ? t('editTitle', { name }) : t('add')}
      submit={{ label: c('save'), disabled: !isSound, run: save }}
      actions={
        <Button disabled={test.job.isRunning || !isSound} onClick={test.run}>
          {t('test')}
        </Button>
      }
      onCancel={discard}
      onClose={onClose}
    >
      {!server && (
        <TextField
          label={c('name')}
          hint={t('nameHint')}
          required
          value={name}
          onChange={(typed) => update({ name: typed })}
        />
      )}
      {isReadOnly ? (
        <>
          <Notice>{t('readOnly')}</Notice>
          <Target of={definition} />
        </>
      ) : (
        <Connection value={value} update={update} />
      )}
      {!isSound && <Notice tone="warn">{t('badPairs', { group: t(group) })}</Notice>}
      {server && !isReadOnly && JSON.stringify(definition).includes('••••••') && (
        <Toolbar>
          <p className="tr-muted tr-grow">{t('maskHint')}</p>
          <Button icon="eye" onClick={reveal}>
            {t('reveal')}
          </Button>
        </Toolbar>
      )}
      {revealing.error && <Notice tone="error">{revealing.error.message}</Notice>}
      <TextField
        label={t('note')}
        hint={t('noteHint')}
        rows={2}
        value={note}
        onChange={(typed) => update({ note: typed })}
      />
      {!isReadOnly && (
        <Disclosure title={t('advanced')}>
          <Tuning value={value} update={update} />
          {value.failOnStartupError && server && server.origin !== 'store' && (
            <Notice tone="warn">{t('failOnStartupHint')}</Notice>
          )}
        </Disclosure>
      )}
      <TestOutcome test={test} />
    </Dialog>
  )
}

function Connection({ value, update }: PartProps): ReactNode {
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
            items={value.args}
            onChange={(args) => update({ args })}
          />
          <PairsField
            label={t('env')}
            addLabel={t('addVariable')}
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
            items={value.headers}
            onChange={(headers) => update({ headers })}
          />
          <Checkbox label={t('oauth')} checked={value.oauth} onChange={(oauth) => update({ oauth })} />
          {(value.oauth || value.transport === 'sse') && <Notice>{t('bridgeNotice')}</Notice>}
        </>
      )}
    </>
  )
}

function Tuning({ value, update }: PartProps): ReactNode {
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
      <Toolbar>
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
