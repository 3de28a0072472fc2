import { type ReactNode, useState } from 'react'
import type { ServerToolRow } from '../../../index.d.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { ItemSwitch } from '../scope/ItemSwitch.tsx'
import { useLayer } from '../scope/layer.ts'
import { Button } from '../ui/controls.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { FilterField, passesFilter } from '../ui/FilterField.tsx'
import { List, Loaded, Row, Toolbar } from '../ui/layout.tsx'
import { useBulkSwitches } from './bulk.ts'
import { strings } from './strings.ts'

const PAGE = 50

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
                <Tool key={tool.id} tool={tool} />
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

function Tool({ tool }: { tool: ServerToolRow }): ReactNode {
  const t = useStrings(strings)
  const [isOpen, setOpen] = useState(false)
  const isServerOff = tool.viaParent && tool.state === 'off'
  return (
    <Row
      title={tool.name}
      detail={<p className="tr-excerpt">{tool.description}</p>}
      actions={
        <>
          <Button
            variant="ghost"
            icon="info"
            aria-label={`${t('details')}: ${tool.name}`}
            title={t('details')}
            onClick={() => setOpen(true)}
          />
          <ItemSwitch kind="mcp-tool" id={tool.id} decision={tool} disabled={isServerOff} />
        </>
      }
    >
      {isOpen && (
        <Dialog title={tool.name} onClose={() => setOpen(false)}>
          <p className="tr-muted">{t('calledAs', { name: tool.hostName })}</p>
          <p style={{ whiteSpace: 'pre-wrap' }}>{tool.description}</p>
          <pre className="tr-code" tabIndex={0}>
            {JSON.stringify(tool.parameters, null, 2)}
          </pre>
        </Dialog>
      )}
    </Row>
  )
}
