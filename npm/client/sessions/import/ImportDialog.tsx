import { type KeyboardEvent, type ReactNode, useState } from 'react'
import type { SessionDetail, SessionImportOutcome, SessionProject } from '../../../../index.d.ts'
import type { CallOptions } from '../../data/api.ts'
import { change } from '../../data/useAction.ts'
import { useJob } from '../../data/useJob.ts'
import { useStrings } from '../../host/language.ts'
import { useCurrentConversation } from '../../host/slots.ts'
import { Button, Checkbox, Select, TextField } from '../../ui/controls.tsx'
import { Dialog } from '../../ui/Dialog.tsx'
import { pickFiles } from '../../ui/files.ts'
import { Empty, Notice, Toolbar } from '../../ui/layout.tsx'
import { projectOptions } from '../Filters.tsx'
import { DetailSelect } from '../parts.tsx'
import { strings } from '../strings.ts'
import { useSelection } from '../useSelection.ts'
import { FindList } from './FindList.tsx'
import { type Finds, useFinds } from './useFinds.ts'

const NOTES_SHOWN = 8

interface ImportDialogProps {
  projects: SessionProject[]
  onImported(): void
  onClose(): void
}

/** It stays open after an import, to say what became of each transcript. */
export function ImportDialog({ projects, onImported, onClose }: ImportDialogProps): ReactNode {
  const t = useStrings(strings)
  const { finds, lookIn, upload, keepFor } = useFinds()
  const [job, selection] = [useJob(), useSelection()]
  const workspaces = projects.filter(({ exists }) => exists)
  const current = useCurrentConversation()?.workspace
  const [picked, pick] = useState<string>()
  const [detail, setDetail] = useState<SessionDetail>('reasoning')
  const [outcomes, setOutcomes] = useState(new Map<string, SessionImportOutcome>())

  const items = finds?.items ?? []
  // Years of history belong with their own projects, and a few files most likely with the open one.
  const workspace =
    picked ?? (finds?.from === 'usual' ? '' : (workspaces.find(({ path }) => path === current)?.path ?? ''))
  const chosen = items.map(({ path }) => path).filter((path) => selection.has(path))
  const fresh = items
    .filter(({ path, isImported }) => !isImported && !outcomes.get(path)?.session)
    .map(({ path }) => path)
  const notes = items.flatMap(({ path, title }) => {
    const { error, notes: said = [] } = outcomes.get(path) ?? {}
    return (error && error.code !== 'job.cancelled' ? [error.message] : said).map((note) => `${title}: ${note}`)
  })

  async function search(find: (options: CallOptions) => Promise<Finds>): Promise<void> {
    const found = await job.run(find)
    selection.clear()
    if (found.from === 'usual') return
    selection.set(
      found.items.map(({ path }) => path),
      true,
    )
  }

  async function importChosen(): Promise<void> {
    const args = { paths: chosen, workspace: workspace || undefined, detail }
    const report = await job.run((options) => keepFor(change('session.import', args, options)))
    setOutcomes(new Map([...outcomes, ...report.items.map((item) => [item.path, item] as const)]))
    selection.set(
      report.items.flatMap(({ path, session }) => (session ? [path] : [])),
      false,
    )
    onImported()
  }

  const submit = {
    label: chosen.length > 0 ? t('importCount', { count: chosen.length }) : t('importTitle'),
    disabled: chosen.length === 0 || job.isRunning,
    run: importChosen,
    staysOpen: true,
  }
  return (
    <Dialog title={t('importTitle')} isWide onClose={onClose} submit={submit} progress={{ job, label: t('working') }}>
      <Sources
        disabled={job.isRunning}
        onPath={(path) => search((options) => lookIn(path, options))}
        onFiles={(files) => search((options) => upload(files, options))}
      />
      {!finds && <p className="tr-muted">{t('looking')}</p>}
      {finds && items.length === 0 && finds.problems.length === 0 && <Empty>{t('noTranscripts')}</Empty>}
      {finds && items.length > 0 && (
        <>
          <Toolbar>
            <h3 className="tr-grow tr-row-detail">
              {typeof finds.from === 'object'
                ? finds.from.path
                : t(finds.from === 'usual' ? 'usualPlaces' : 'uploaded')}
            </h3>
            <Checkbox
              label={t('selectNew', { count: fresh.length })}
              disabled={fresh.length === 0}
              checked={fresh.length > 0 && fresh.every((path) => selection.has(path))}
              onChange={(isSelected) => selection.set(fresh, isSelected)}
            />
          </Toolbar>
          <FindList key={items[0]?.path} items={items} outcomes={outcomes} selection={selection} />
          <Toolbar>
            <Select
              label={t('workspace')}
              value={workspace}
              onChange={pick}
              options={[{ value: '', label: t('ownFolder') }, ...projectOptions(workspaces)]}
            />
            <DetailSelect value={detail} onChange={setDetail} />
          </Toolbar>
        </>
      )}
      <Notes lines={[...(finds?.problems ?? []), ...notes]} />
    </Dialog>
  )
}

interface SourcesProps {
  disabled: boolean
  onPath(path: string): void
  onFiles(files: File[]): void
}

function Sources({ disabled, onPath, onFiles }: SourcesProps): ReactNode {
  const t = useStrings(strings)
  const [path, setPath] = useState('')

  // Enter looks at the path. It must not also submit the dialog, which would import what was ticked before.
  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'Enter' || !(event.target instanceof HTMLInputElement) || event.nativeEvent.isComposing) return
    event.preventDefault()
    if (!disabled) onPath(path.trim())
  }

  async function choose(): Promise<void> {
    const files = await pickFiles({ multiple: true })
    if (files.length > 0) onFiles(files)
  }

  return (
    <div className="tr-toolbar" onKeyDown={onKeyDown}>
      <TextField label={t('path')} hideLabel placeholder={t('pathExample')} value={path} onChange={setPath} />
      <Button disabled={disabled} onClick={() => onPath(path.trim())}>
        {t('look')}
      </Button>
      <Button icon="upload" disabled={disabled} onClick={choose}>
        {t('upload')}
      </Button>
    </div>
  )
}

function Notes({ lines }: { lines: string[] }): ReactNode {
  const t = useStrings(strings)
  const more = lines.length > NOTES_SHOWN ? [t('andMore', { count: lines.length - NOTES_SHOWN })] : []
  return lines.length > 0 && <Notice tone="warn">{[...lines.slice(0, NOTES_SHOWN), ...more].join('\n')}</Notice>
}
