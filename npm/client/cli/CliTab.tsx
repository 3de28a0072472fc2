import type { ReactNode } from 'react'
import type { CliRow } from '../../../index.d.ts'
import { act } from '../data/useAction.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { useFilter } from '../data/filter.ts'
import { ItemSwitch } from '../scope/ItemSwitch.tsx'
import { useLayer } from '../scope/layer.ts'
import { AddButton } from '../ui/buttons.tsx'
import { Button } from '../ui/controls.tsx'
import { FilterField, passesFilter } from '../ui/FilterField.tsx'
import { useTime } from '../ui/format.ts'
import { Badge, Disclosure, List, Loaded, Notice, Row, Toolbar } from '../ui/layout.tsx'
import { common } from '../ui/strings.ts'
import { type OpenDialog, useDialog } from '../ui/useDialog.tsx'
import { CliEditor, ProbeDialog } from './dialogs.tsx'
import { strings } from './strings.ts'

export function CliTab(): ReactNode {
  const t = useStrings(strings)
  const tools = useQuery('cli.list', { layer: useLayer() })
  const [query, setQuery] = useFilter('cli')
  const [dialog, open] = useDialog()
  const matches = ({ name, note, skill }: CliRow): boolean => passesFilter(query, name, note, skill)
  const isAbsent = ({ origin, installed }: CliRow): number => Number(origin === 'well-known' && !installed)
  return (
    <>
      <p className="tr-muted">{t('intro')}</p>
      <Toolbar>
        <FilterField label={t('filter')} value={query} onChange={setQuery} />
        <AddButton onClick={() => open(CliEditor, {})}>{t('register')}</AddButton>
      </Toolbar>
      <Loaded query={tools}>
        {({ items }) => (
          <List label={t('list')} empty={t('noMatch')}>
            {items
              .filter(matches)
              .toSorted((a, b) => isAbsent(a) - isAbsent(b))
              .map((tool) => (
                <Tool key={tool.name} tool={tool} open={open} />
              ))}
          </List>
        )}
      </Loaded>
      {dialog}
    </>
  )
}

function Tool({ tool, open }: { tool: CliRow; open: OpenDialog }): ReactNode {
  const [t, c] = [useStrings(strings), useStrings(common)]
  const time = useTime()
  const { name, origin, installed, apiKey, probe } = tool
  const more = [
    origin !== 'skill' && { label: c('edit'), onSelect: () => open(CliEditor, { tool }) },
    origin === 'registered' && { label: t('unregister'), onSelect: () => act('cli.remove', { name }) },
  ]
  return (
    <Row
      title={name}
      badges={
        <>
          <Badge>{t(origin, { name: tool.skill ?? '' })}</Badge>
          <Badge tone={installed ? 'success' : 'neutral'}>{t(installed ? 'installed' : 'notInstalled')}</Badge>
          {probe?.version && <Badge>{probe.version}</Badge>}
          {probe && probe.updateDue !== null && (
            <Badge tone={probe.updateDue ? 'warn' : 'success'}>{t(probe.updateDue ? 'updateDue' : 'upToDate')}</Badge>
          )}
          {apiKey && <Badge tone={apiKey === 'present' ? 'success' : 'warn'}>{t(apiKey)}</Badge>}
        </>
      }
      detail={
        <>
          {origin === 'registered' && <p className="tr-excerpt">{tool.note}</p>}
          <p>{tool.path}</p>
          {probe && <p>{t('probedAt', { when: time(probe.probedAt) })}</p>}
        </>
      }
      actions={
        <>
          {tool.probeCommands.length > 0 && (
            <Button aria-label={t('probeName', { name })} onClick={() => open(ProbeDialog, { tool })}>
              {t('probe')}
            </Button>
          )}
          <ItemSwitch kind="cli" id={name} decision={tool} more={more} />
        </>
      }
    >
      {tool.state === 'on' && !tool.canAnnounce && <Notice tone="warn">{t('notAnnounced')}</Notice>}
      {probe?.problem && <Notice tone="warn">{probe.problem}</Notice>}
      {!!probe?.subcommands.length && (
        <Disclosure title={t('subcommands')} badges={<Badge>{probe.subcommands.length}</Badge>}>
          <p className="tr-code">{probe.subcommands.join(', ')}</p>
        </Disclosure>
      )}
    </Row>
  )
}
