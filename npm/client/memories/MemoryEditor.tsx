import { type ReactNode, useState } from 'react'
import type { MemoryText } from '../../../index.d.ts'
import { type ApiError, call } from '../data/api.ts'
import { change, useAction } from '../data/useAction.ts'
import { fieldsOf, useDraft } from '../data/useDraft.ts'
import { useStrings } from '../host/language.ts'
import { useLayer } from '../scope/layer.ts'
import { Button, Select, TextField } from '../ui/controls.tsx'
import { EditorDialog } from '../ui/EditorDialog.tsx'
import { pickFiles, toUpload } from '../ui/files.ts'
import { Notice, Toolbar } from '../ui/layout.tsx'
import { Markdown } from '../ui/Markdown.tsx'
import { common } from '../ui/strings.ts'
import { useSceneOptions } from './scenes.ts'
import { strings } from './strings.ts'

interface EditorProps {
  /** Absent for a new memory. It is read once: a refresh must not replace what is being typed. */
  opened?: MemoryText
  /** Where a new one goes. */
  scene: string
  onClose(): void
}

interface Fields {
  /** The memory as it was when typing began, or `null` for a new one. A draft keeps it, and so still finds a conflict. */
  base: MemoryText | null
  scene: string
  name: string
  description: string
  tags: string
  body: string
  attach: File[]
  detach: string[]
}

const TEXTS = ['description', 'tags', 'body'] as const

function textOf(memory: MemoryText | null): Pick<Fields, (typeof TEXTS)[number]> {
  return { description: memory?.description ?? '', tags: memory?.tags.join(', ') ?? '', body: memory?.body ?? '' }
}

export function MemoryEditor({ opened, scene, onClose }: EditorProps): ReactNode {
  const [t, c] = [useStrings(strings), useStrings(common)]
  const place = { scene: opened?.scene ?? scene, name: opened?.name ?? '' }
  const initial: Fields = { ...place, ...textOf(opened ?? null), attach: [], detach: [], base: opened ?? null }
  const draft = useDraft(`memory:${opened?.id ?? ''}`, initial)
  const { value, update, discard } = draft
  const set = (changed: Partial<Fields>): void => update({ ...value, ...changed })
  const field = fieldsOf(value, set)
  const [isPreview, setIsPreview] = useState(false)
  const [conflict, setConflict] = useState<MemoryText | 'gone'>()
  const [copying, layer] = [useAction(), useLayer()]

  /** With no `base` it makes a new memory. Otherwise a header line is rewritten only if it was edited. */
  async function write(name: string, base: MemoryText | null, copyOf?: string): Promise<void> {
    const tags = value.tags.split(/[,，、]/)
    await change('memory.save', {
      scene: value.scene,
      layer,
      name: name.trim(),
      body: value.body,
      description: value.description === base?.description ? undefined : value.description,
      tags: value.tags === base?.tags.join(', ') ? undefined : tags,
      attach: await Promise.all(value.attach.map(toUpload)),
      ...(base ? { from: base.id, version: base.version } : { isNew: true, copyOf }),
      detach: value.detach,
    })
    discard()
  }

  async function save(): Promise<void> {
    try {
      await write(value.name, value.base)
    } catch (error) {
      if ((error as ApiError).code === 'memory.conflict' && value.base) await showConflict(value.base.id)
      throw error
    }
  }

  /** Having seen the other text, the user may save over it. */
  async function showConflict(id: string): Promise<void> {
    const theirs = await call('memory.get', { id }).catch((error: ApiError) => {
      if (error.code === 'memory.missing') return null
      throw error
    })
    // What was not edited here takes their side, so that saving again cannot put an old value back.
    const [before, now] = [textOf(value.base), textOf(theirs)]
    const untouched = theirs ? TEXTS.filter((key) => value[key] === before[key]) : []
    const detach = value.detach.filter((name) => theirs?.attachments.includes(name))
    set({ ...Object.fromEntries(untouched.map((key) => [key, now[key]])), base: theirs, detach })
    setConflict(theirs ?? 'gone')
  }

  const keepBoth = (): Promise<void> =>
    copying.run(() =>
      write(
        value.name === opened?.name ? t('mineName', { name: value.name.split('/').pop()! }) : value.name,
        null,
        value.base?.id,
      ).then(onClose),
    )
  const isBoth = typeof conflict === 'object'
  const actions = isBoth && (
    <Button disabled={copying.isBusy} onClick={keepBoth}>
      {t('keepBoth')}
    </Button>
  )
  return (
    <EditorDialog
      name={opened?.id}
      newTitle={t('create')}
      isWide
      actions={actions}
      draft={draft}
      save={save}
      onClose={onClose}
    >
      {conflict && <Notice tone="warn">{t(isBoth ? 'conflict' : 'conflictGone')}</Notice>}
      {copying.error && <Notice tone="error">{copying.error.message}</Notice>}
      {isBoth && <TextField label={t('theirs')} rows={5} isCode value={conflict.body} onChange={() => undefined} />}
      <Toolbar>
        <TextField label={c('name')} required {...field('name')} />
        <Select label={t('scene')} options={useSceneOptions(value.scene)} {...field('scene')} />
        <TextField label={t('tags')} {...field('tags')} />
      </Toolbar>
      <TextField label={c('description')} hint={t('descriptionHint')} {...field('description')} />
      <Toolbar>
        {(['write', 'preview'] as const).map((mode) => (
          <Button
            key={mode}
            aria-pressed={isPreview === (mode === 'preview')}
            onClick={() => setIsPreview(mode === 'preview')}
          >
            {t(mode)}
          </Button>
        ))}
      </Toolbar>
      {isPreview ? (
        <div className="tr-memory-preview">
          <Markdown text={value.body} />
        </div>
      ) : (
        <TextField label={t('body')} hideLabel rows={12} isCode {...field('body')} />
      )}
      <Attachments {...value} onChange={set} />
    </EditorDialog>
  )
}

function Attachments({
  base,
  attach,
  detach,
  onChange,
}: Fields & { onChange(changed: Partial<Fields>): void }): ReactNode {
  const t = useStrings(strings)
  const kept = (base?.attachments ?? []).filter((name) => !detach.includes(name))
  const files = [
    ...kept.map((name) => ({ name, without: { detach: [...detach, name] } })),
    ...attach.map((file) => ({ name: file.name, without: { attach: attach.filter((other) => other !== file) } })),
  ]
  const add = async (): Promise<void> => onChange({ attach: [...attach, ...(await pickFiles({ multiple: true }))] })
  return (
    <Toolbar>
      <Button icon="plus" onClick={add}>
        {t('attach')}
      </Button>
      {files.length === 0 && <span className="tr-muted">{t('attachHint')}</span>}
      {files.map(({ name, without }, at) => (
        <Button key={at} icon="close" aria-label={t('detach', { name })} onClick={() => onChange(without)}>
          {name}
        </Button>
      ))}
    </Toolbar>
  )
}
