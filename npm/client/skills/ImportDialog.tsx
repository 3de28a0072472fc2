// Two steps: find the skills in a place, then tick the ones to take.
import { type ReactNode, useState } from 'react'
import type { SkillImport, SkillsImported } from '../../../index.d.ts'
import { call } from '../data/api.ts'
import { change, useAction } from '../data/useAction.ts'
import { useJob } from '../data/useJob.ts'
import { useStrings } from '../host/language.ts'
import { Button, Checkbox, TextField } from '../ui/controls.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { pickFiles, toUpload } from '../ui/files.ts'
import { Badge, Notice, Toolbar } from '../ui/layout.tsx'
import { VirtualList } from '../ui/VirtualList.tsx'
import { FolderPicker } from './FolderPicker.tsx'
import { strings } from './strings.ts'

const PROBLEMS_SHOWN = 20

export function ImportDialog({ onClose }: { onClose(): void }): ReactNode {
  const t = useStrings(strings)
  const [job, action] = [useJob(), useAction()]
  const [path, setPath] = useState('')
  const [isPicking, setPicking] = useState(false)
  const [preview, setPreview] = useState<SkillsImported & { from: SkillImport }>()
  const [names, setNames] = useState<string[]>([])

  const look = (source: () => SkillImport | Promise<SkillImport>): Promise<void> =>
    action.run(async () => {
      setPreview(undefined)
      const from = await source()
      const found = await job.run((options) => call('skill.import', { ...from, preview: true }, options))
      setPreview({ ...found, from: { ...from, commit: found.commit ?? undefined } })
      setNames(takeable(found))
    })

  function lookIn(folder: string): void {
    setPath(folder)
    void look(() => ({ path: folder }))
  }

  async function upload(): Promise<void> {
    const [file] = await pickFiles({ accept: '.md,.zip' })
    if (!file) return
    setPath('')
    await look(async () => ({ upload: await toUpload(file) }))
  }

  function onType(text: string): void {
    setPath(text)
    setPreview(undefined)
  }

  const submit = preview && {
    label: t('importCount', { count: names.length }),
    disabled: names.length === 0,
    run: () => job.run((options) => change('skill.import', { ...preview.from, names }, options)),
  }
  // Until there is a preview this is the form's submit button, and so what Enter presses.
  const find = !preview && (
    <Button type="submit" variant="primary" disabled={!path.trim() || action.isBusy} onClick={() => lookIn(path)}>
      {t('look')}
    </Button>
  )
  return (
    <>
      <Dialog title={t('importTitle')} progress={{ job, label: t('reading') }} onClose={onClose} submit={submit}>
        <TextField label={t('place')} hint={t('placeHint')} disabled={action.isBusy} value={path} onChange={onType} />
        <Toolbar>
          <Button icon="folder" disabled={action.isBusy} onClick={() => setPicking(true)}>
            {t('chooseFolder')}
          </Button>
          <Button icon="upload" disabled={action.isBusy} onClick={upload}>
            {t('upload')}
          </Button>
          <span className="tr-grow" />
          {find}
        </Toolbar>
        {action.error && <Notice tone="error">{action.error.message}</Notice>}
        {preview && <Finds found={preview} names={names} onChange={setNames} />}
      </Dialog>
      {isPicking && <FolderPicker onPick={lookIn} onClose={() => setPicking(false)} />}
    </>
  )
}

function takeable({ items }: SkillsImported): string[] {
  return items.filter(({ skipped }) => !skipped).map(({ name }) => name)
}

function Finds(props: { found: SkillsImported; names: string[]; onChange(names: string[]): void }): ReactNode {
  const t = useStrings(strings)
  const { found, names, onChange } = props
  const { items, problems } = found
  const all = takeable(found)
  const rest = problems.length > PROBLEMS_SHOWN ? [t('more', { count: problems.length - PROBLEMS_SHOWN })] : []
  return (
    <>
      {problems.length > 0 && <Notice tone="warn">{[...problems.slice(0, PROBLEMS_SHOWN), ...rest].join('\n')}</Notice>}
      {all.length > 1 && (
        <Checkbox
          label={t('tickAll')}
          checked={names.length === all.length}
          onChange={(on) => onChange(on ? all : [])}
        />
      )}
      <VirtualList label={t('found')} count={items.length} rowHeight={54} maxHeight={270}>
        {(index) => {
          const { name, description, skipped } = items[index]!
          return (
            <div className="tr-grow">
              <Checkbox
                label={name}
                checked={!skipped && names.includes(name)}
                disabled={!!skipped}
                onChange={(on) => onChange(on ? [...names, name] : names.filter((other) => other !== name))}
              >
                {skipped && <Badge tone="warn">{t('skipped')}</Badge>}
              </Checkbox>
              <p className="tr-muted tr-skill-clip">{skipped ?? description}</p>
            </div>
          )
        }}
      </VirtualList>
    </>
  )
}
