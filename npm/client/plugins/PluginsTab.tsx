import { type ReactNode, useState } from 'react'
import type { PluginRow, PluginState } from '../../../index.d.ts'
import { change, useAction } from '../data/useAction.ts'
import { useJob } from '../data/useJob.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { useHost } from '../host/slots.ts'
import { useFilter } from '../data/filter.ts'
import { AddButton } from '../ui/buttons.tsx'
import { Button, Switch } from '../ui/controls.tsx'
import { FilterField } from '../ui/FilterField.tsx'
import { Badge, Disclosure, Empty, List, Loaded, Notice, Row, type Tone, Toolbar } from '../ui/layout.tsx'
import { Progress } from '../ui/Progress.tsx'
import { AddPlugin } from './AddPlugin.tsx'
import { strings } from './strings.ts'

const ORIGINS = ['bundle', 'patch', 'built-in'] as const

const TONES: Record<PluginState, Tone> = {
  running: 'success',
  starting: 'accent',
  waiting: 'warn',
  failed: 'error',
  off: 'neutral',
  'needs-restart': 'warn',
}

export function PluginsTab(): ReactNode {
  const t = useStrings(strings)
  const [query, setQuery] = useFilter('plugins')
  const plugins = useQuery('plugin.list', { query })
  const [isAdding, setAdding] = useState(false)
  const job = useJob()
  return (
    <>
      <p className="tr-muted">{t('intro')}</p>
      <Toolbar>
        <FilterField label={t('filter')} value={query} onChange={setQuery} />
        {plugins.data?.hasManager && <HostPageLink />}
        <AddButton disabled={job.isRunning} onClick={() => setAdding(true)}>
          {t('add')}
        </AddButton>
      </Toolbar>
      {!isAdding && <Progress job={job} label={t('installing')} />}
      <Loaded query={plugins}>
        {({ items }) =>
          items.length === 0 ? (
            <Empty>{t('noMatch')}</Empty>
          ) : (
            ORIGINS.map((origin) => (
              <Group
                key={origin}
                origin={origin}
                plugins={items.filter((row) => row.origin === origin)}
                isFiltered={query !== ''}
              />
            ))
          )
        }
      </Loaded>
      {isAdding && <AddPlugin job={job} onClose={() => setAdding(false)} />}
    </>
  )
}

function HostPageLink(): ReactNode {
  const t = useStrings(strings)
  const { ctx, close } = useHost()
  if (!ctx.get('pluginNavigation')) return null
  function open(): void {
    close?.()
    ctx.get<{ selectPanel(id: string): void }>('layout')?.selectPanel('plugins')
  }
  return (
    <Button icon="link" onClick={open}>
      {t('hostPage')}
    </Button>
  )
}

function Group({
  origin,
  plugins,
  isFiltered,
}: {
  origin: PluginRow['origin']
  plugins: PluginRow[]
  isFiltered: boolean
}): ReactNode {
  const t = useStrings(strings)
  if (plugins.length === 0) return null
  const isBuiltIn = origin === 'built-in'
  const badge = <Badge>{isBuiltIn ? `${plugins.length} · ${t('readOnly')}` : plugins.length}</Badge>
  return (
    <Disclosure title={t(origin)} badges={badge} isOpen={!isBuiltIn || isFiltered}>
      <List label={t(origin)}>
        {plugins.map((plugin, index) => (
          <Plugin key={`${plugin.id} ${isBuiltIn && index}`} plugin={plugin} />
        ))}
      </List>
    </Disclosure>
  )
}

function Plugin({ plugin }: { plugin: PluginRow }): ReactNode {
  const t = useStrings(strings)
  const action = useAction()
  const { id, state, readOnly, description, version } = plugin
  // Every MCP server's row is of one package, so its id tells them apart.
  const title = plugin.package.endsWith('mcp-client') ? id : plugin.package
  const notes = [version, description || (id !== title && id)].filter(Boolean).join(' · ')
  const toggle = (on: boolean): unknown => action.isBusy || action.run(() => change('plugin.switch', { id, on }))
  return (
    <Row
      title={title}
      badges={<Badge tone={action.isBusy ? 'accent' : TONES[state]}>{t(action.isBusy ? 'switching' : state)}</Badge>}
      detail={
        <>
          <p>{notes}</p>
          {plugin.origin !== 'built-in' && <p>{readOnly}</p>}
        </>
      }
      actions={!readOnly && <Switch label={title} checked={state !== 'off'} onChange={toggle} />}
    >
      {action.error && <Notice tone="error">{action.error.message}</Notice>}
    </Row>
  )
}
