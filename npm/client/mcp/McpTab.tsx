import type { ReactNode } from 'react'
import type { ServerRow } from '../../../index.d.ts'
import { call } from '../data/api.ts'
import { act, showError } from '../data/useAction.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { useFilter } from '../data/filter.ts'
import { useLayer } from '../scope/layer.ts'
import { AddButton } from '../ui/buttons.tsx'
import { Button } from '../ui/controls.tsx'
import { saveAs } from '../ui/files.ts'
import { FilterField, passesFilter } from '../ui/FilterField.tsx'
import { Disclosure, List, Loaded, Notice, Row, Toolbar } from '../ui/layout.tsx'
import { byName } from '../ui/format.ts'
import { MoreMenu } from '../ui/Menu.tsx'
import { common } from '../ui/strings.ts'
import { useDialog } from '../ui/useDialog.tsx'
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
  // Held here, so that the editor stays open if its row goes.
  const [dialog, open] = useDialog()
  const matches = ({ name, title, note, definition }: ServerRow): boolean =>
    passesFilter(filter, name, title, note, targetOf(definition))
  const shown = byName(servers.data?.items.filter(matches) ?? [])
  const bulk = useBulkSwitches(
    'mcp',
    shown.map(({ name }) => name),
  )
  const exportAll = (): unknown =>
    call('mcp.export', {}).then((json) => saveAs('mcp-servers.json', JSON.stringify(json, null, 2)), showError)
  return (
    <div className="tr-stack tr-mcp">
      <Toolbar>
        <FilterField label={t('filter')} value={filter} onChange={setFilter} />
        <AddButton onClick={() => open(PasteDialog, { onForm: () => open(ServerEditor, {}) })}>{t('add')}</AddButton>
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
            <List label={t('list')} empty={t(total === 0 ? 'empty' : 'noMatch')}>
              {shown.map((server) => (
                <ServerCard key={server.name} server={server} onEdit={() => open(ServerEditor, { server })} />
              ))}
            </List>
            {archivedCount > 0 && <Archive count={archivedCount} />}
          </>
        )}
      </Loaded>
      {dialog}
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
