import { type ReactNode, useState } from 'react'
import type { ContextItem } from '../../../index.d.ts'
import { useStrings } from '../host/language.ts'
import { ItemSwitch } from '../scope/ItemSwitch.tsx'
import { kinds } from '../scope/strings.ts'
import { Button } from '../ui/controls.tsx'
import { FilterField, passesFilter } from '../ui/FilterField.tsx'
import { Badge, Disclosure, Empty, List, Row } from '../ui/layout.tsx'
import { describeUses } from '../scope/Cost.tsx'
import { strings } from './strings.ts'
import { rounded } from '../ui/format.ts'

const KINDS = ['mcp', 'skill', 'memory', 'persona', 'cli', 'model-tool'] as const
const PAGE = 30

/** Every item by kind, with a server's tools under it. */
export function ItemGroups({ items }: { items: ContextItem[] }): ReactNode {
  const [t, kindName] = [useStrings(strings), useStrings(kinds)]
  const [filter, setFilter] = useState('')
  const isFiltered = filter.trim() !== ''
  // A row stays where it is when its switch changes its cost.
  const ordered = items.toSorted((a, b) => b.tokensWhenOn - a.tokensWhenOn || a.id.localeCompare(b.id))
  const matching = ordered.filter(({ id }) => passesFilter(filter, id))
  const tools = matching.filter(({ kind }) => kind === 'mcp-tool')
  const toolsOf = ({ kind, id }: ContextItem): ContextItem[] =>
    kind === 'mcp' ? tools.filter((tool) => tool.id.startsWith(`${id}/`)) : []
  const shown = ordered.filter((item) => passesFilter(filter, item.id) || toolsOf(item).length > 0)
  return (
    <>
      <FilterField label={t('filter')} value={filter} onChange={setFilter} />
      {shown.length === 0 && <Empty>{t('noMatch')}</Empty>}
      {KINDS.map((kind) => {
        const group = shown.filter((item) => item.kind === kind)
        if (group.length === 0) return null
        const tokens = rounded(group.reduce((sum, item) => sum + item.tokens, 0))
        const badges = <Badge>{t('tokens', { tokens })}</Badge>
        return (
          <Disclosure key={kind} title={kindName(kind)} badges={badges} isOpen={kind === 'mcp' || isFiltered}>
            <Rows label={kindName(kind)} items={group} toolsOf={toolsOf} isOpen={isFiltered} />
          </Disclosure>
        )
      })}
    </>
  )
}

interface RowsProps {
  label: string
  items: ContextItem[]
  toolsOf(item: ContextItem): ContextItem[]
  isOpen: boolean
}

function Rows({ label, items, toolsOf, isOpen }: RowsProps): ReactNode {
  const t = useStrings(strings)
  const [limit, setLimit] = useState(PAGE)
  return (
    <>
      <List label={label}>
        {items.slice(0, limit).map((item) => {
          const { kind, id } = item
          const [tools, toolsLabel] = [toolsOf(item), t('toolsOf', { name: id })]
          const isUnknown = kind === 'mcp' && item.tokensWhenOn === 0 && tools.length === 0
          return (
            <Row
              key={id}
              title={kind === 'mcp-tool' ? id.slice(id.indexOf('/') + 1) : id}
              badges={item.isLoaded && <Badge tone="success">{t('loaded')}</Badge>}
              detail={isUnknown ? t('noToolsYet') : describeUses(kind, item.uses)}
              actions={<ItemSwitch kind={kind} id={id} decision={item} />}
            >
              {tools.length > 0 && (
                <div className="tr-cost-tools">
                  <Disclosure title={toolsLabel} isOpen={isOpen}>
                    <Rows label={toolsLabel} items={tools} toolsOf={toolsOf} isOpen={isOpen} />
                  </Disclosure>
                </div>
              )}
            </Row>
          )
        })}
      </List>
      {items.length > limit && (
        <Button onClick={() => setLimit(limit * 3)}>{t('showMore', { count: items.length - limit })}</Button>
      )}
    </>
  )
}
