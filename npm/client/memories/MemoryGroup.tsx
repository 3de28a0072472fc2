import { type ReactNode, useState } from 'react'
import type { MemoryRow } from '../../../index.d.ts'
import { act } from '../data/useAction.ts'
import { useStrings } from '../host/language.ts'
import { ItemSwitch } from '../scope/ItemSwitch.tsx'
import { Button, Checkbox } from '../ui/controls.tsx'
import { Badge, Disclosure, List, Row } from '../ui/layout.tsx'
import { common } from '../ui/strings.ts'
import { ConversationLink } from './ConversationLink.tsx'
import { isEverywhere, useSceneLabel } from './scenes.ts'
import { strings } from './strings.ts'

const PAGE = 50

interface MemoryGroupProps {
  /** One scene's memories, in their order. */
  rows: MemoryRow[]
  isOpen: boolean
  canReorder: boolean
  ticked: string[]
  onTick(ids: string[]): void
  onEdit(id: string): void
}

export function MemoryGroup({ rows, isOpen, canReorder, ticked, onTick, onEdit }: MemoryGroupProps): ReactNode {
  const [t, c] = [useStrings(strings), useStrings(common)]
  const [shown, setShown] = useState(PAGE)
  const { scene, inScene } = rows[0]!
  const name = useSceneLabel()(scene)
  const all = rows.map(({ id }) => id)
  const tick = (ids: string[], on: boolean): void =>
    onTick([...ticked.filter((id) => !ids.includes(id)), ...(on ? ids : [])])
  return (
    <Disclosure
      title={name}
      isOpen={isOpen}
      badges={
        <>
          <Badge>{rows.length}</Badge>
          <Badge tone={inScene ? 'accent' : 'neutral'}>
            {t(isEverywhere(scene) ? 'everyScene' : inScene ? 'inEffect' : 'elsewhere')}
          </Badge>
        </>
      }
    >
      {rows.length > 3 && (
        <Checkbox
          label={t('tickAll', { name })}
          checked={all.every((id) => ticked.includes(id))}
          onChange={(on) => tick(all, on)}
        />
      )}
      <List label={name}>
        {rows.slice(0, shown).map((row, at) => {
          const { id } = row
          const moveBefore = (index: number) => (): unknown => act('memory.order', { id, before: all[index] })
          return (
            <Row
              key={id}
              title={
                <span className="tr-row-line">
                  <Checkbox label={row.name} checked={ticked.includes(id)} onChange={(on) => tick([id], on)} />
                  <Button
                    variant="ghost"
                    icon="edit"
                    aria-label={c('editTitle', { name: id })}
                    title={t('editOrMove')}
                    onClick={() => onEdit(id)}
                  />
                </span>
              }
              badges={
                <>
                  {row.isLearned && <Badge title={t('learnedHint')}>{t('learned')}</Badge>}
                  {row.skipped && <Badge tone="warn">{t('overBudget')}</Badge>}
                  {row.tags.map((tag) => (
                    <Badge key={tag}>#{tag}</Badge>
                  ))}
                  {row.attachments > 0 && <Badge>{t('attached', { count: row.attachments })}</Badge>}
                </>
              }
              detail={
                <>
                  <p className="tr-excerpt">{row.hit?.snippet ?? row.description}</p>
                  {row.conversation && <ConversationLink id={row.conversation} />}
                </>
              }
              actions={
                <ItemSwitch
                  kind="memory"
                  id={id}
                  decision={row}
                  more={[
                    canReorder && at > 0 && { label: t('moveUp'), onSelect: moveBefore(at - 1) },
                    canReorder && at < rows.length - 1 && { label: t('moveDown'), onSelect: moveBefore(at + 2) },
                    { label: c('delete'), onSelect: () => act('memory.remove', { id }) },
                  ]}
                />
              }
            />
          )
        })}
      </List>
      {rows.length > shown && (
        <Button onClick={() => setShown(shown + PAGE)}>
          {t('showMore', { count: Math.min(PAGE, rows.length - shown) })}
        </Button>
      )}
    </Disclosure>
  )
}
