// Names that several copies share.
import { type ReactNode, useContext } from 'react'
import type { SkillRow } from '../../../index.d.ts'
import { useStrings } from '../host/language.ts'
import { useLayer } from '../scope/layer.ts'
import { Dialog } from '../ui/Dialog.tsx'
import { Badge } from '../ui/layout.tsx'
import { preferCopy, ShelfContext } from './actions.ts'
import { strings } from './strings.ts'

export function SharedBadge({ skill: { shared } }: { skill: SkillRow }): ReactNode {
  const t = useStrings(strings)
  const { labelOf } = useContext(ShelfContext)
  if (!shared) return null
  if (shared.shadowedBy) return <Badge tone="warn">{t('shadowedBy', { source: labelOf(shared.shadowedBy) })}</Badge>
  return <Badge tone="accent">{shared.preferred ? t('preferred') : t('inUseOf', { count: shared.copies })}</Badge>
}

/** Opens in place of switching on a shadowed copy. */
export function ShadowedDialog({ skill, onClose }: { skill: SkillRow; onClose(): void }): ReactNode {
  const t = useStrings(strings)
  const { labelOf } = useContext(ShelfContext)
  const layer = useLayer()
  const { name, source } = skill
  const winner = skill.shared?.shadowedBy ?? source
  const submit = winner === source ? undefined : { label: t('useThisCopy'), run: () => preferCopy(skill, layer) }
  return (
    <Dialog title={t('copyIn', { name, source: labelOf(source) })} onClose={onClose} submit={submit}>
      <p>{t('noEffect', { name, source: labelOf(winner) })}</p>
      {!submit && <p>{t('sameSource')}</p>}
    </Dialog>
  )
}
