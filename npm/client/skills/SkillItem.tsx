import { memo, type ReactNode, useContext } from 'react'
import type { Decision, SkillRow } from '../../../index.d.ts'
import { act } from '../data/useAction.ts'
import { useStrings } from '../host/language.ts'
import { ItemSwitch } from '../scope/ItemSwitch.tsx'
import { useLayer } from '../scope/layer.ts'
import { Switch } from '../ui/controls.tsx'
import { Badge } from '../ui/layout.tsx'
import { MoreMenu } from '../ui/Menu.tsx'
import { answerSpotlight } from '../ui/spotlight.ts'
import { common } from '../ui/strings.ts'
import { exportSkills, refOf, ShelfContext } from './actions.ts'
import { ShadowedDialog, SharedBadge } from './Shadowed.tsx'
import { SkillDetails } from './SkillDetails.tsx'
import { SkillEditor } from './SkillEditor.tsx'
import { strings } from './strings.ts'

const ON_BY_DEFAULT: Decision = { state: 'on', reason: 'default', decidedIn: null, byScene: null, viaParent: false }

/** The content of one row of the list. Scrolling draws only the rows that come into sight. */
export const SkillItem = memo(SkillLine)

function SkillLine({ skill }: { skill: SkillRow }): ReactNode {
  const [t, c] = [useStrings(strings), useStrings(common)]
  const { sources, labelOf, open } = useContext(ShelfContext)
  const layer = useLayer()
  const { name, description, declaredName, repairs, tags, shared } = skill
  const source = sources.find(({ key }) => key === skill.source)
  const copy = t('copyIn', { name, source: labelOf(skill.source) })
  const more = [
    { label: t('details'), onSelect: () => open(SkillDetails, { skill }) },
    source?.editable && { label: c('edit'), onSelect: () => open(SkillEditor, { skill }) },
    skill.source !== 'library' &&
      !!source?.path && { label: t('copyToLibrary'), onSelect: () => act('skill.copy', refOf(skill, layer)) },
    !!source?.path && {
      label: t('exportZip'),
      onSelect: () => exportSkills({ names: [name], source: skill.source, layer }),
    },
    shared?.preferred && { label: t('stopPreferring'), onSelect: () => act('skill.prefer', { name }) },
    source?.writable && { label: c('delete'), onSelect: () => act('skill.remove', refOf(skill, layer)) },
  ]
  return (
    <>
      <div ref={answerSpotlight} className="tr-grow">
        <div className="tr-skill-line">
          <button type="button" className="tr-skill-name" onClick={() => open(SkillDetails, { skill })}>
            <strong className="tr-skill-clip">{name}</strong>
          </button>
          {repairs && (
            <Badge tone="warn" title={repairs.join('\n')}>
              {t('repaired')}
            </Badge>
          )}
          <SharedBadge skill={skill} />
          {tags?.slice(0, 3).map((tag) => (
            <Badge key={tag}>{tag}</Badge>
          ))}
        </div>
        <p className="tr-muted tr-skill-clip">
          {declaredName && `${declaredName} · `}
          {description.slice(0, 200)}
        </p>
      </div>
      {shared?.shadowedBy ? (
        <>
          <Switch label={copy} checked={false} onChange={() => open(ShadowedDialog, { skill })} />
          <MoreMenu name={copy} items={more} />
        </>
      ) : (
        <ItemSwitch kind="skill" id={name} decision={skill.decision ?? ON_BY_DEFAULT} more={more} />
      )}
    </>
  )
}
