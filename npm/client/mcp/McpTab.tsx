import { type ReactNode, useState } from 'react'
import type { ServerRow } from '../../../index.d.ts'
import { call } from '../data/api.ts'
import { act, showError } from '../data/useAction.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { useFilter } from '../data/filter.ts'
import { useLayer } from '../scope/layer.ts'
import { Button } from '../ui/controls.tsx'
import { downloadText } from '../ui/files.ts'
import { FilterField, passesFilter } from '../ui/FilterField.tsx'
import { Disclosure, Empty, List, Loaded, Notice, Row, Toolbar } from '../ui/layout.tsx'
import { byName } from '../ui/format.ts'
import { MoreMenu } from '../ui/Menu.tsx'
import { common } from '../ui/strings.ts'
import { useBulkSwitches } from './bulk.ts'
import './mcp.css'
import { PasteDialog } from './PasteDialog.tsx'
import { ServerCard } from './ServerCard.tsx'
import { ServerEditor } from './ServerEditor.tsx'
import { strings } from './strings.ts'
import { Target, targetOf } from './Target.tsx'

export function McpTab(): ReactNode {
  const t = useStrings(strings)
  const servers = useQuery('mcp.list', { layer: useLayer() })
  const [filter, setFilter] = useFilter('mcp')
  const [adding, setAdding] = useState<'paste' | 'form'>()
  // Held here, so that the editor stays open if its row goes.
  const [edited, edit] = useState<ServerRow>()
  const matches = ({ name, title, note, definition }: ServerRow): boolean =>
    passesFilter(filter, name, title, note, targetOf(definition))
  const shown = byName(servers.data?.items.filter(matches) ?? [])
  const bulk = useBulkSwitches(
    'mcp',
    shown.map(({ name }) => name),
  )
  const exportAll = (): unknown =>
    call('mcp.export', {}).then((json) => downloadText('mcp-servers.json', JSON.stringify(json, null, 2)), showError)
  return (
    <div className="tr-stack tr-mcp">
      <Toolbar>
        <FilterField label={t('filter')} value={filter} onChange={setFilter} />
        <Button variant="primary" icon="plus" onClick={() => setAdding('paste')}>
          {t('add')}
        </Button>
        <MoreMenu
          name={t('list')}
          items={[...bulk, { label: t('exportAll'), detail: t('exportHint'), onSelect: exportAll }]}
        />
      </Toolbar>
      <Loaded query={servers}>
        {({ total, problems, archivedCount }) => (
          <>
            {problems.map(({ message }) => (
              <Notice key={message} tone="error">
                {message}
              </Notice>
            ))}
            {shown.length === 0 ? (
              <Empty>{t(total === 0 ? 'empty' : 'noMatch')}</Empty>
            ) : (
              <List label={t('list')}>
                {shown.map((server) => (
                  <ServerCard key={server.name} server={server} onEdit={() => edit(server)} />
                ))}
              </List>
            )}
            {archivedCount > 0 && <Archive count={archivedCount} />}
          </>
        )}
      </Loaded>
      {adding === 'paste' && <PasteDialog onForm={() => setAdding('form')} onClose={() => setAdding(undefined)} />}
      {edited && <ServerEditor server={edited} onClose={() => edit(undefined)} />}
      {adding === 'form' && <ServerEditor onClose={() => setAdding(undefined)} />}
    </div>
  )
}

function Archive({ count }: { count: number }): ReactNode {
  const [t, c] = [useStrings(strings), useStrings(common)]
  const archived = useQuery('mcp.list', { archived: true }).data?.items ?? []
  return (
    <Disclosure title={t('archived', { count })}>
      <List label={t('archived', { count })}>
        {archived.map(({ name, isWritable, definition }) => (
          <Row
            key={name}
            title={name}
            detail={<Target of={definition} />}
            actions={
              <>
                <Button
                  aria-label={t('unarchiveOne', { name })}
                  onClick={() => act('mcp.archive', { names: [name], archived: false })}
                >
                  {t('unarchive')}
                </Button>
                {isWritable && (
                  <MoreMenu name={name} items={[{ label: c('delete'), onSelect: () => act('mcp.remove', { name }) }]} />
                )}
              </>
            }
          />
        ))}
      </List>
      {count > 1 && (
        <Toolbar>
          <Button onClick={() => act('mcp.archive', { archived: false })}>{t('unarchiveAll')}</Button>
        </Toolbar>
      )}
    </Disclosure>
  )
}
