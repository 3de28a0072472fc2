import { type ReactNode, useEffect, useState } from 'react'
import type { PastedServer, PasteSource, ServerPick, Upload } from '../../../index.d.ts'
import { ApiError } from '../data/api.ts'
import { change, showError } from '../data/useAction.ts'
import { useDraft } from '../data/useDraft.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { useLayer } from '../scope/layer.ts'
import { Button, Checkbox, TextField } from '../ui/controls.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { pickFiles, toUpload } from '../ui/files.ts'
import { Badge, List, Notice, Toolbar } from '../ui/layout.tsx'
import { common } from '../ui/strings.ts'
import { startQuietly } from './start.ts'
import { strings } from './strings.ts'
import { targetOf } from './Target.tsx'
import { TestOutcome, useTest } from './Test.tsx'

const TYPING_MS = 200
const EXAMPLE = '{\n  "mcpServers": {\n    "memory": { "command": "npx", "args": ["-y", "…"] }\n  }\n}'

type Choice = Omit<ServerPick, 'index'> & { isTicked?: boolean }

interface Paste {
  text: string
  file?: Upload
  /** By the server's place in the preview. They are dropped when the text changes, as it may then be another's. */
  choices: Record<number, Choice>
}

export function PasteDialog({ onForm, onClose }: { onForm(): void; onClose(): void }): ReactNode {
  const [t, layer] = [useStrings(strings), useLayer()]
  const { value, update, discard } = useDraft<Paste>('mcp:paste', { text: '', choices: {} })
  const { file, choices } = value
  const text = useSettled(value.text)
  const source = file ? { base64: file.base64 } : { text }
  const isBlank = !file && value.text.trim() === ''
  const preview = useQuery('mcp.preview', file || text.trim() ? source : null)
  const { servers = [], problems = [] } = (!isBlank && preview.data) || {}
  const rows = servers.map((server, index) => {
    const { isTicked = !server.exists, ...choice } = choices[index] ?? {}
    return { server, isTicked, pick: { index, ...choice } }
  })
  const ticked = rows.filter(({ isTicked }) => isTicked)

  async function add(): Promise<void> {
    const outcome = await change('mcp.import', { ...source, picks: ticked.map(({ pick }) => pick) })
    const off = ticked.filter(({ server }) => server.disabled).map(({ server, pick }) => pick.name ?? server.hostName)
    for (const name of outcome.added) if (!off.includes(name)) startQuietly(name, layer)
    const refusals = outcome.problems.slice(problems.length)
    if (outcome.skipped.length > 0) refusals.push(outcome.summary)
    if (refusals.length > 0) throw new ApiError('mcp.partly', refusals.join('\n'))
    discard()
  }

  async function chooseFile(): Promise<void> {
    const [chosen] = await pickFiles()
    if (chosen) update({ file: await toUpload(chosen).catch(showError), choices: {} })
  }

  return (
    <Dialog
      title={t('add')}
      submit={{ label: t('addTicked'), disabled: ticked.length === 0 || text !== value.text, run: add }}
      actions={
        <>
          <Button onClick={onForm}>{t('useForm')}</Button>
          <Button onClick={chooseFile}>{t('chooseFile')}</Button>
        </>
      }
      onCancel={discard}
      onClose={onClose}
    >
      {file ? (
        <Toolbar>
          <strong className="tr-grow">{file.name}</strong>
          <Button onClick={() => update({ file: undefined, choices: {} })}>{t('clearFile')}</Button>
        </Toolbar>
      ) : (
        <TextField
          label={t('paste')}
          hint={isBlank ? t('pasteHint') : undefined}
          placeholder={EXAMPLE}
          rows={6}
          isCode
          value={value.text}
          onChange={(typed) => update({ text: typed, choices: {} })}
        />
      )}
      {[...(preview.error && !isBlank ? [preview.error.message] : []), ...problems].map((problem) => (
        <Notice key={problem} tone="error">
          {problem}
        </Notice>
      ))}
      {rows.length > 0 && (
        <List label={t('found')}>
          {rows.map((row, index) => (
            <Found
              key={index}
              {...row}
              source={source}
              onChange={(choice) => update({ choices: { ...choices, [index]: { ...choices[index], ...choice } } })}
            />
          ))}
        </List>
      )}
    </Dialog>
  )
}

function useSettled(text: string): string {
  const [settled, setSettled] = useState(text)
  useEffect(() => {
    const timer = setTimeout(setSettled, TYPING_MS, text)
    return () => clearTimeout(timer)
  }, [text])
  return settled
}

interface FoundProps {
  server: PastedServer
  source: PasteSource
  pick: ServerPick
  isTicked: boolean
  onChange(choice: Choice): void
}

function Found({ server, source, pick, isTicked, onChange }: FoundProps): ReactNode {
  const [t, c] = [useStrings(strings), useStrings(common)]
  const test = useTest({ source, pick, layer: useLayer() })
  const name = pick.name ?? server.hostName
  const isTaken = server.exists && name === server.hostName
  const isRepaired = server.name !== '' && server.name !== server.hostName
  const keys = [...(server.envKeys ?? []), ...(server.headerKeys ?? [])]
  const sources = [
    ...server.variables.filter((variable) => !variable.startsWith('input:')),
    server.envFile ?? [],
  ].flat()
  const oauth = pick.oauth ?? (server.isBridged && server.transport !== 'sse')
  return (
    <li className="tr-row">
      <Toolbar>
        <Checkbox label={server.name || name} checked={isTicked} onChange={(on) => onChange({ isTicked: on })} />
        {isTaken && <Badge tone="warn">{t('exists')}</Badge>}
        {server.disabled && <Badge>{t('startsOff')}</Badge>}
        <span className="tr-grow" />
        <Button aria-label={t('testOne', { name })} disabled={test.job.isRunning} onClick={test.run}>
          {t('test')}
        </Button>
      </Toolbar>
      <div className="tr-muted">
        <p className="tr-code">{targetOf(server)}</p>
        {server.cwd && <p>{`${t('cwd')}: ${server.cwd}`}</p>}
        {keys.length > 0 && <p>{t('keys', { names: keys.join(', ') })}</p>}
        {sources.length > 0 && <p>{t('uses', { names: sources.join(', ') })}</p>}
      </div>
      {isTicked && (
        <>
          <TextField
            label={c('name')}
            hint={isTaken ? t('existsHint') : isRepaired ? t('repaired', { name: server.name }) : undefined}
            required
            value={name}
            onChange={(typed) => onChange({ name: typed })}
          />
          {server.asks.map(({ key, label, required, isSecret }) => (
            <TextField
              key={key}
              label={label}
              hint={
                required
                  ? undefined
                  : key.includes('{')
                    ? t('variableAsk')
                    : t('optionalAsk', { key: key.replace(`${label}=`, '') })
              }
              type={isSecret ? 'password' : 'text'}
              required={required}
              value={pick.answers?.[key] ?? ''}
              onChange={(answer) => onChange({ answers: { ...pick.answers, [key]: answer } })}
            />
          ))}
          {server.transport === 'streamable-http' && (
            <Checkbox label={t('oauth')} checked={oauth} onChange={(on) => onChange({ oauth: on })} />
          )}
          {(oauth || server.transport === 'sse') && <Notice>{t('bridgeNotice')}</Notice>}
        </>
      )}
      <TestOutcome test={test} />
    </li>
  )
}
