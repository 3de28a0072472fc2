import type { ReactNode } from 'react'
import type { ServerRow } from '../../../index.d.ts'
import { call } from '../data/api.ts'
import { change, useAction } from '../data/useAction.ts'
import { fieldsOf, useDraft } from '../data/useDraft.ts'
import { useStrings } from '../host/language.ts'
import { useLayer } from '../scope/layer.ts'
import { Button, Checkbox, TextField } from '../ui/controls.tsx'
import { EditorDialog } from '../ui/EditorDialog.tsx'
import { Disclosure, Notice, Toolbar } from '../ui/layout.tsx'
import { common } from '../ui/strings.ts'
import { Connection, Tuning } from './editor-parts.tsx'
import { BLANK, type Fields, hasUsableNames, toDefinition, toFields } from './form.ts'
import { startQuietly } from './start.ts'
import { strings } from './strings.ts'
import { Target } from './Target.tsx'
import { TestOutcome, useTest } from './Test.tsx'

type Form = Fields & { name: string; note: string; allowsAll: boolean }

function formOf(server?: ServerRow): Form {
  return {
    name: server?.name ?? '',
    note: server?.note ?? '',
    allowsAll: false,
    ...toFields(server?.definition ?? BLANK),
  }
}

export function ServerEditor({ server, onClose }: { server?: ServerRow; onClose(): void }): ReactNode {
  const [t, c, layer] = [useStrings(strings), useStrings(common), useLayer()]
  const initial = formOf(server)
  const draft = useDraft(`mcp:edit:${initial.name}`, initial)
  const { value, update } = draft
  const field = fieldsOf(value, update)
  const { name, note: _, allowsAll, ...fields } = value
  const definition = toDefinition(fields, initial)
  const part = { value, update, isStored: !server || server.origin === 'store' }
  const isReadOnly = server?.isWritable === false
  const edit = isReadOnly ? {} : definition
  const test = useTest({ name: name || undefined, layer, ...edit })
  const revealing = useAction()
  const group = value.transport === 'stdio' ? 'env' : 'headers'
  const isSound = hasUsableNames(value[group])

  const read = (): Promise<Form | undefined> =>
    call('mcp.list', {}).then(({ items }) => items.filter((row) => row.name === name).map(formOf)[0])

  const save = (): Promise<void> =>
    draft.save(server && read, async (changed) => {
      const isEdited = ([key]: [string, unknown]): boolean =>
        !server || key in changed || (key === 'isSecret' && ['args', 'env', 'headers'].some((list) => list in changed))
      const saved = await change('mcp.save', {
        name,
        note: changed.note,
        isNew: !server,
        allowAll: allowsAll,
        ...Object.fromEntries(Object.entries(edit).filter(isEdited)),
      })
      if (!server) startQuietly(saved.name, layer)
    })

  const reveal = (): unknown => revealing.run(async () => draft.reveal(toFields(await call('mcp.reveal', { name }))))

  const testButton = (
    <Button disabled={test.job.isRunning || !isSound} onClick={test.run}>
      {t('test')}
    </Button>
  )
  return (
    <EditorDialog
      name={server?.name}
      newTitle={t('add')}
      canSave={isSound}
      actions={testButton}
      draft={draft}
      save={save}
      onClose={onClose}
    >
      {!server && <TextField label={c('name')} hint={t('nameHint')} required {...field('name')} />}
      {isReadOnly ? (
        <>
          <Notice>{t('readOnly')}</Notice>
          <Target of={definition} />
        </>
      ) : (
        <Connection {...part} />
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
      <TextField label={t('note')} hint={t('noteHint')} rows={2} {...field('note')} />
      {!server && <Checkbox label={t('allowAll')} checked={allowsAll} onChange={(on) => update({ allowsAll: on })} />}
      {!isReadOnly && (
        <Disclosure title={t('advanced')}>
          <Tuning {...part} />
          {value.failOnStartupError && server && server.origin !== 'store' && (
            <Notice tone="warn">{t('failOnStartupHint')}</Notice>
          )}
        </Disclosure>
      )}
      <TestOutcome test={test} />
    </EditorDialog>
  )
}
