// Every skill in one scrolling list, under a heading for each source.
import { type ReactNode, useCallback, useContext, useState } from 'react'
import type { SkillList, SkillPage } from '../../../index.d.ts'
import { useStrings } from '../host/language.ts'
import { Icon } from '../ui/Icon.tsx'
import { Badge, Empty, Loaded } from '../ui/layout.tsx'
import { VirtualList } from '../ui/VirtualList.tsx'
import { ShelfContext } from './actions.ts'
import { SkillItem } from './SkillItem.tsx'
import { SourceSwitch } from './Sources.tsx'
import { strings } from './strings.ts'
import { useSkillRows } from './useSkillRows.ts'

const ROW_HEIGHT = 50
/** What the panel has above the list. */
const HEAD_HEIGHT = 340

type Line = { source: string; count: number } | { offset: number }

/** What stands on a line of the list: a source's heading, or the skill at an offset of the whole result. */
function lineAt(groups: SkillPage['groups'], folded: string[], index: number): Line | undefined {
  let offset = 0
  for (const [source, count] of groups) {
    if (index === 0) return { source, count }
    const shown = folded.includes(source) ? 0 : count
    if (index <= shown) return { offset: offset + index - 1 }
    index -= shown + 1
    offset += count
  }
  return undefined
}

export function SkillGroups({ args, whenEmpty }: { args: SkillList; whenEmpty: string }): ReactNode {
  const t = useStrings(strings)
  const [folded, setFolded] = useState<string[]>([])
  const [offsets, setOffsets] = useState<number[]>([])
  const rows = useSkillRows(args, offsets)
  const { groups } = rows
  const onRange = useCallback(
    (start: number, end: number) => {
      const lines = Array.from({ length: end - start }, (_, at) => lineAt(groups ?? [], folded, start + at))
      setOffsets(lines.flatMap((line) => (line && 'offset' in line ? [line.offset] : [])))
    },
    [groups, folded],
  )

  function draw(line: Line | undefined): ReactNode {
    if (!line) return null
    if ('offset' in line) {
      const skill = rows.at(line.offset)
      return skill && <SkillItem key={`${skill.source}/${skill.name}`} skill={skill} />
    }
    const isOpen = !folded.includes(line.source)
    const toggle = (): void =>
      setFolded(isOpen ? [...folded, line.source] : folded.filter((key) => key !== line.source))
    return <Heading key={line.source} {...line} isOpen={isOpen} onToggle={toggle} />
  }

  return (
    <Loaded query={{ data: groups, error: rows.error }}>
      {(all) =>
        all.length === 0 ? (
          <Empty>{whenEmpty}</Empty>
        ) : (
          <VirtualList
            key={rows.filter}
            label={t('list')}
            count={all.reduce((sum, [source, count]) => sum + 1 + (folded.includes(source) ? 0 : count), 0)}
            rowHeight={ROW_HEIGHT}
            maxHeight={Math.max(ROW_HEIGHT * 6, innerHeight - HEAD_HEIGHT)}
            onRange={onRange}
          >
            {(index) => draw(lineAt(all, folded, index))}
          </VirtualList>
        )
      }
    </Loaded>
  )
}

function Heading(props: { source: string; count: number; isOpen: boolean; onToggle(): void }): ReactNode {
  const source = useContext(ShelfContext).sources.find(({ key }) => key === props.source)
  return (
    <>
      <div className="tr-grow tr-skill-group">
        <div className="tr-skill-line">
          <button type="button" className="tr-skill-name" aria-expanded={props.isOpen} onClick={props.onToggle}>
            <Icon name={props.isOpen ? 'down' : 'right'} size={14} />
            <span className="tr-skill-clip">{source?.label ?? props.source}</span>
          </button>
          <Badge>{props.count}</Badge>
        </div>
        <p className="tr-muted tr-skill-clip" title={source?.path ?? undefined}>
          {source?.path}
        </p>
      </div>
      {source && <SourceSwitch source={source} />}
    </>
  )
}
