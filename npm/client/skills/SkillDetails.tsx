import { type ReactNode, useContext, useState } from 'react'
import type { SkillDetail, SkillRow } from '../../../index.d.ts'
import { act, showError } from '../data/useAction.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { useLayer } from '../scope/layer.ts'
import { Button, TextField } from '../ui/controls.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { formatSize } from '../ui/format.ts'
import { Badge, Disclosure, List, Loaded, Notice, Row, Section, Toolbar } from '../ui/layout.tsx'
import { Markdown } from '../ui/Markdown.tsx'
import { common } from '../ui/strings.ts'
import { exportSkills, preferCopy, refOf, ShelfContext } from './actions.ts'
import { SharedBadge } from './Shadowed.tsx'
import { SkillEditor } from './SkillEditor.tsx'
import { strings } from './strings.ts'
import { UpdatesDialog } from './UpdatesDialog.tsx'

export function SkillDetails({ skill, onClose }: { skill: SkillRow; onClose(): void }): ReactNode {
  const [t, c] = [useStrings(strings), useStrings(common)]
  const { sources, open } = useContext(ShelfContext)
  const layer = useLayer()
  const detail = useQuery('skill.get', refOf(skill, layer))
  const { name, source } = skill
  const isEditable = sources.some(({ key, editable }) => key === source && editable)
  const actions = detail.data?.path && (
    <>
      {isEditable && <Button onClick={() => open(SkillEditor, { skill })}>{c('edit')}</Button>}
      {detail.data.git && <Button onClick={() => open(UpdatesDialog, { names: [name] })}>{t('check')}</Button>}
      <Button onClick={() => exportSkills({ names: [name], source, layer })}>{t('exportZip')}</Button>
    </>
  )
  return (
    <Dialog title={name} onClose={onClose} actions={actions} isWide>
      <Loaded query={detail}>{(loaded) => <Content skill={loaded} />}</Loaded>
    </Dialog>
  )
}

function Content({ skill }: { skill: SkillDetail }): ReactNode {
  const t = useStrings(strings)
  const { labelOf } = useContext(ShelfContext)
  const { description, whenToUse, repairs, body, files, copies, git } = skill
  return (
    <>
      <Toolbar>
        <Badge tone="accent">{labelOf(skill.source)}</Badge>
        {!skill.modelInvocable && <Badge>{t('userOnly')}</Badge>}
        {!skill.userInvocable && <Badge>{t('modelOnly')}</Badge>}
        <span className="tr-muted tr-code">{skill.path ?? skill.provider}</span>
      </Toolbar>
      {git && <p className="tr-muted">{t('fromGit', { url: git.remote.url, commit: git.commit.slice(0, 7) })}</p>}
      {repairs && <Notice tone="warn">{[t('repairedHint'), ...repairs].join('\n• ')}</Notice>}
      <p className="tr-row-detail">{description}</p>
      {whenToUse && (
        <Section title={t('whenToUse')}>
          <p className="tr-row-detail">{whenToUse}</p>
        </Section>
      )}
      <Section title={t('tags')}>
        <Tags key={skill.tags?.join()} skill={skill} />
      </Section>
      {copies.length > 1 && <Copies copies={copies} />}
      {files.length > 0 && (
        <Disclosure title={t('files')} badges={<Badge>{files.length}</Badge>} isOpen={files.length < 8}>
          <ul className="tr-list tr-row" aria-label={t('files')}>
            {files.map(([path, size]) => (
              <li key={path} className="tr-row-line">
                <span className="tr-code tr-grow">{path}</span>
                <span className="tr-muted">{formatSize(size)}</span>
              </li>
            ))}
          </ul>
        </Disclosure>
      )}
      <Section title={t('body')}>
        {body === null ? <p className="tr-muted">{t('noBody')}</p> : <Markdown text={body} />}
      </Section>
    </>
  )
}

function Tags({ skill: { name, tags = [] } }: { skill: SkillRow }): ReactNode {
  const t = useStrings(strings)
  const [text, setText] = useState(tags.join(', '))
  const isSaved = text === tags.join(', ')
  const save = (): unknown => act('skill.tag', { name, tags: text.split(/[,，、]/) })
  // As the submit button of the dialog's form, it is also what Enter in the field presses.
  return (
    <Toolbar>
      <TextField label={t('tags')} hideLabel placeholder={t('tagsHint')} value={text} onChange={setText} />
      <Button type="submit" disabled={isSaved} onClick={save}>
        {t('saveTags')}
      </Button>
    </Toolbar>
  )
}

function Copies({ copies }: { copies: SkillRow[] }): ReactNode {
  const t = useStrings(strings)
  const { labelOf } = useContext(ShelfContext)
  const layer = useLayer()
  return (
    <Section title={t('copies')}>
      <List label={t('copies')}>
        {copies.map((copy, index) => {
          const { shadowedBy, preferred, path } = copy.shared!
          const canChoose = shadowedBy && shadowedBy !== copy.source
          return (
            <Row
              key={index}
              title={labelOf(copy.source)}
              badges={<SharedBadge skill={copy} />}
              detail={path}
              actions={
                <>
                  {canChoose && (
                    <Button onClick={() => preferCopy(copy, layer).catch(showError)}>{t('useThisCopy')}</Button>
                  )}
                  {preferred && (
                    <Button onClick={() => act('skill.prefer', { name: copy.name })}>{t('stopPreferring')}</Button>
                  )}
                </>
              }
            />
          )
        })}
      </List>
    </Section>
  )
}
