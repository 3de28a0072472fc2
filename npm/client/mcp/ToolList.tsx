import { type ReactNode, useState } from 'react'
import type { ServerToolRow } from '../../../index.d.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { ItemSwitch } from '../scope/ItemSwitch.tsx'
import { useLayer } from '../scope/layer.ts'
import { Button } from '../ui/controls.tsx'
import { FilterField, passesFilter } from '../ui/FilterField.tsx'
import { Badge, List, Loaded, Row, Toolbar } from '../ui/layout.tsx'
import { useAskingItems } from './asking.ts'
import { useBulkSwitches } from './bulk.ts'
import { strings } from './strings.ts'
import { TryDialog } from './TryDialog.tsx'

const PAGE = 50
const HINTS = { readOnly: 'success', destructive: 'warn', idempotent: 'neutral', openWorld: 'neutral' } as const

export function ToolList({ server }: { server: string }): ReactNode {
  const t = useStrings(strings)
  const tools = useQuery('mcp.tools', { name: server, layer: useLayer() })
  const [filter, setFilter] = useState('')
  const [limit, setLimit] = useState(PAGE)
  const matching = tools.data?.items.filter((tool) => passesFilter(filter, tool.name, tool.description)) ?? []
  const bulk = useBulkSwitches(
    'mcp-tool',
    matching.map(({ id }) => id),
  )
  return (
    <Loaded query={tools}>
      {() => (
        <>
          <Toolbar>
            <FilterField label={t('filterTools')} value={filter} onChange={setFilter} />
            {bulk.map(({ label, disabled, onSelect }) => (
              <Button key={label} disabled={disabled} onClick={onSelect}>
                {label}
              </Button>
            ))}
          </Toolbar>
          {matching.length > 0 && (
            <List label={t('toolsOf', { name: server })}>
              {matching.slice(0, limit).map((tool) => (
                <Tool key={tool.id} server={server} tool={tool} />
              ))}
            </List>
          )}
          {matching.length > limit && (
            <Button onClick={() => setLimit(limit + PAGE)}>
              {t('showMore', { count: Math.min(PAGE, matching.length - limit) })}
            </Button>
          )}
        </>
      )}
    </Loaded>
  )
}

function Tool({ server, tool }: { server: string; tool: ServerToolRow }): ReactNode {
  const t = useStrings(strings)
  const [isOpen, setOpen] = useState(false)
  const asking = useAskingItems(tool.id, tool.approval)
  const isServerOff = tool.viaParent && tool.state === 'off'
  const hints = (Object.keys(HINTS) as (keyof typeof HINTS)[]).filter((hint) => tool.hints[hint])
  return (
    <Row
      title={tool.name}
      badges={
        <>
          {hints.map((hint) => (
            <Badge key={hint} tone={HINTS[hint]} title={t('hintHint')}>
              {t(`${hint}Hint`)}
            </Badge>
          ))}
          {tool.asks && <Badge tone="accent">{t('asks')}</Badge>}
        </>
      }
      detail={<p className="tr-excerpt">{tool.description}</p>}
      actions={
        <>
          <Button variant="ghost" aria-label={`${t('tryIt')}: ${tool.name}`} onClick={() => setOpen(true)}>
            {t('tryIt')}
          </Button>
          <ItemSwitch kind="mcp-tool" id={tool.id} decision={tool} disabled={isServerOff} more={asking} />
        </>
      }
    >
      {isOpen && <TryDialog server={server} tool={tool} onClose={() => setOpen(false)} />}
    </Row>
  )
}
