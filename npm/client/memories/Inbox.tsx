// What waits for the user: proposed notes, and learned ones that have gone unused.
import { type ReactNode, useState } from 'react'
import type { ProposalRow, UnusedNote } from '../../../index.d.ts'
import { act, change } from '../data/useAction.ts'
import { fieldsOf } from '../data/useDraft.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { Button, Checkbox, Select, TextField } from '../ui/controls.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { lastName } from '../ui/format.ts'
import { Badge, Callout, List, Row, Section } from '../ui/layout.tsx'
import { common } from '../ui/strings.ts'
import { ConversationLink } from './ConversationLink.tsx'
import { useSceneOptions } from './scenes.ts'
import { strings } from './strings.ts'

export function Inbox(): ReactNode {
  const t = useStrings(strings)
  const { items = [], unused = [] } = useQuery('proposal.list', {}).data ?? {}
  const [open, setOpen] = useState<ProposalRow | 'unused'>()
  const close = (): void => setOpen(undefined)
  const reject = (rows: ProposalRow[]): unknown => act('proposal.reject', { ids: rows.map(({ id }) => id) })
  return (
    <>
      {items.length > 0 && (
        <Section
          title={t('proposed', { count: items.length })}
          actions={items.length > 1 && <Button onClick={() => reject(items)}>{t('rejectAll')}</Button>}
        >
          <List label={t('proposed', { count: items.length })}>
            {items.map((row) => (
              <Row
                key={row.id}
                title={row.text}
                badges={<Badge title={row.project}>{lastName(row.project)}</Badge>}
                detail={
                  <>
                    <p>
                      {t('youSaid', { quote: row.quote })} <ConversationLink id={row.conversation} />
                    </p>
                    {row.oldText !== null && (
                      <p>
                        {t('inPlaceOf')} <del>{row.oldText}</del>
                      </p>
                    )}
                  </>
                }
                actions={
                  <>
                    <Button onClick={() => act('proposal.keep', { id: row.id })}>
                      {t(row.replaces ? 'replace' : 'keep')}
                    </Button>
                    <Button
                      variant="ghost"
                      icon="edit"
                      aria-label={t('editProposal')}
                      title={t('editProposal')}
                      onClick={() => setOpen(row)}
                    />
                    <Button variant="ghost" onClick={() => reject([row])}>
                      {t('reject')}
                    </Button>
                  </>
                }
              />
            ))}
          </List>
        </Section>
      )}
      {unused.length > 0 && (
        <Callout text={t('unused', { count: unused.length })}>
          <Button onClick={() => setOpen('unused')}>{t('cleanUp')}</Button>
        </Callout>
      )}
      {open === 'unused' ? (
        <CleanUp notes={unused} onClose={close} />
      ) : (
        open && <ProposalEditor row={open} onClose={close} />
      )}
    </>
  )
}

function ProposalEditor({ row, onClose }: { row: ProposalRow; onClose(): void }): ReactNode {
  const [t, c] = [useStrings(strings), useStrings(common)]
  const [fields, setFields] = useState({ name: row.name, text: row.text, scene: '' })
  const field = fieldsOf(fields, (changed) => setFields({ ...fields, ...changed }))
  const usual = row.replaces ? t('inPlace') : t('projectNamed', { name: lastName(row.project) })
  const places = [{ value: '', label: usual }, ...useSceneOptions('global')]
  const run = (): Promise<unknown> =>
    change('proposal.keep', { id: row.id, ...fields, scene: fields.scene || undefined })
  return (
    <Dialog title={t('editProposal')} submit={{ label: t('keep'), run }} onClose={onClose}>
      <TextField label={t('body')} rows={3} required {...field('text')} />
      <Select label={t('scene')} options={places} {...field('scene')} />
      {(!row.replaces || fields.scene) && <TextField label={c('name')} required {...field('name')} />}
    </Dialog>
  )
}

function CleanUp({ notes, onClose }: { notes: UnusedNote[]; onClose(): void }): ReactNode {
  const t = useStrings(strings)
  const [keep, setKeep] = useState<string[]>([])
  const remove = notes.map(({ id }) => id).filter((id) => !keep.includes(id))
  const submit = {
    label: t('deleteTicked', { count: remove.length }),
    run: () => change('memory.cleanUp', { remove, keep }),
  }
  return (
    <Dialog title={t('cleanUp')} isWide submit={submit} onClose={onClose}>
      <p className="tr-muted">{t('cleanUpHint')}</p>
      {notes.map(({ id, text }) => (
        <Checkbox
          key={id}
          label={text}
          checked={!keep.includes(id)}
          onChange={(on) => setKeep(on ? keep.filter((other) => other !== id) : [...keep, id])}
        />
      ))}
    </Dialog>
  )
}
