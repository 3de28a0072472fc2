import type { ReactNode } from 'react'
import type { MovedItem, PastedServer, PasteSource, ServerPick, Upload } from '../../../index.d.ts'
import { ApiError } from '../data/api.ts'
import { useSettled } from '../data/hooks.ts'
import { change, showError } from '../data/useAction.ts'
import { discovering } from '../data/overlay.ts'
import { useDraft } from '../data/useDraft.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { ReviewDialog } from '../moving/ReviewDialog.tsx'
import { useLayer } from '../scope/layer.ts'
import { Button, Checkbox, TextField } from '../ui/controls.tsx'

import { pickFiles, toUpload } from '../ui/files.ts'
import { Toolbar } from '../ui/layout.tsx'
import { common } from '../ui/strings.ts'
import { startQuietly } from './start.ts'
import { strings } from './strings.ts'
import { targetOf } from './Target.tsx'
import { TestOutcome, useTest } from './Test.tsx'

const TYPING_MS = 200
const EXAMPLE = '{\n  "mcpServers": {\n    "memory": { "command": "npx", "args": ["-y", "…"] }\n  }\n}'

type Choice = Omit<ServerPick, 'index'> & { allowsAll?: boolean }

interface Paste {
  text: string
  file?: Upload
  /** By the server's place in the preview. They are dropped when the text changes, as it may then be another's. */
  choices: Record<number, Choice>
}

export function PasteDialog({ onForm, onClose }: { onForm(): void; onClose(): void }): ReactNode {
  const [t, c, layer] = [useStrings(strings), useStrings(common), useLayer()]
  const draft = useDraft<Paste>('mcp:paste', { text: '', choices: {} })
  const { value, update, discard } = draft
  const { file, choices } = value
  const text = useSettled(value.text, TYPING_MS)
  const source = file ? { base64: file.base64 } : { text }
  const isBlank = !file && value.text.trim() === ''
  const preview = useQuery('mcp.preview', file || text.trim() ? source : null)
  const { servers = [], problems = [], notes = [] } = (!isBlank && preview.data) || {}
  const pickOf = (id: string): ServerPick => {
    const { name, answers } = choices[Number(id)] ?? {}
    return { index: Number(id), name, answers }
  }
  const items = servers.map((server, index) => itemOf(server, pickOf(String(index)), t('found')))
  const failure = preview.error && !isBlank ? [preview.error.message] : []

  async function add({
    ids = [],
  }: {
    ids?: string[]
  }): Promise<{ summary: string; problems: string[]; notes: string[] }> {
    const outcome = await change('mcp.import', {
      ...source,
      picks: ids.map((id) => ({ ...pickOf(id), allowAll: choices[Number(id)]?.allowsAll })),
    })
    const off = items.filter(({ startsOff }) => startsOff).map(({ savedAs }) => savedAs)
    for (const name of outcome.added) if (!off.includes(name)) startQuietly(name, layer)
    const refusals = [
      ...outcome.problems.slice(problems.length),
      ...(outcome.skipped.length > 0 ? [outcome.summary] : []),
    ]
    if (refusals.length > 0) throw new ApiError('mcp.partly', refusals.join('\n'))
    discard()
    return { ...outcome, notes: [] }
  }

  async function chooseFile(): Promise<void> {
    const [chosen] = await pickFiles()
    if (chosen) update({ file: await toUpload(chosen).catch(showError), choices: {} })
  }

  // A few plain words are something to search for.
  const isWish = !file && servers.length === 0 && /^[\p{L}\p{N} .-]{2,60}$/u.test(text.trim())
  function discover(): void {
    discard()
    onClose()
    discovering.set({ query: isWish ? text.trim() : '' })
  }
  const intro = file ? (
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
  )
  return (
    <ReviewDialog
      title={t('add')}
      intro={intro}
      report={{ items, problems: isWish ? [] : [...failure, ...problems], notes }}
      confirmLabel={t('addTicked')}
      isStale={text !== value.text || preview.isStale || items.every(({ outcome }) => outcome === 'taken')}
      apply={add}
      details={({ id, outcome }, isTicked) => (
        <Details
          server={servers[Number(id)]!}
          source={source}
          pick={pickOf(id)}
          allowsAll={choices[Number(id)]?.allowsAll ?? false}
          isOpen={isTicked || outcome === 'taken'}
          onChange={(choice) => update({ choices: { ...choices, [id]: { ...choices[Number(id)], ...choice } } })}
        />
      )}
      actions={
        <>
          <Button variant={isWish ? 'primary' : 'outline'} onClick={discover}>
            {isWish ? t('searchFor', { words: text.trim() }) : c('discover')}
          </Button>
          <Button onClick={onForm}>{t('useForm')}</Button>
          <Button onClick={chooseFile}>{t('chooseFile')}</Button>
        </>
      }
      draft={draft}
      onClose={onClose}
    />
  )
}

function itemOf(server: PastedServer, { index, name: typed }: ServerPick, source: string): MovedItem {
  const savedAs = typed ?? server.hostName
  return {
    id: String(index),
    source,
    kind: 'mcp',
    name: server.name || server.hostName,
    savedAs,
    outcome: server.exists && savedAs === server.hostName ? 'taken' : 'add',
    startsOff: server.disabled,
    uses: [targetOf(server)],
    detail: '',
    alsoIn: [],
    asks: [],
    within: null,
    diff: null,
    findings: [],
  }
}

interface DetailsProps {
  server: PastedServer
  source: PasteSource
  pick: ServerPick
  allowsAll: boolean
  isOpen: boolean
  onChange(choice: Choice): void
}

function Details({ server, source, pick, allowsAll, isOpen, onChange }: DetailsProps): ReactNode {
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
  return (
    <div className="tr-stack">
      <Toolbar>
        <div className="tr-muted tr-grow">
          {server.cwd && <p>{`${t('cwd')}: ${server.cwd}`}</p>}
          {keys.length > 0 && <p>{t('keys', { names: keys.join(', ') })}</p>}
          {sources.length > 0 && <p>{t('uses', { names: sources.join(', ') })}</p>}
        </div>
        <Button aria-label={t('testOne', { name })} disabled={test.job.isRunning} onClick={test.run}>
          {t('test')}
        </Button>
      </Toolbar>
      {isOpen && (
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
          <Checkbox label={t('allowAll')} checked={allowsAll} onChange={(on) => onChange({ allowsAll: on })} />
        </>
      )}
      <TestOutcome test={test} />
    </div>
  )
}
