import type { ReactNode } from 'react'
import type { ModelToolRow } from '../../../index.d.ts'
import { act } from '../data/useAction.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { ItemSwitch } from '../scope/ItemSwitch.tsx'
import { useLayer } from '../scope/layer.ts'
import { Badge, Disclosure, List, Loaded, Notice, Row } from '../ui/layout.tsx'
import { SwitchRow } from '../ui/SwitchRow.tsx'
import { strings } from './strings.ts'
import { ToolSets } from './ToolSets.tsx'

export const CONFIRMATIONS = ['confirmMemorySaves', 'confirmPersonaRuns', 'confirmUnderFullAccess'] as const

type Word = Parameters<typeof strings.now>[0]

export function ModelToolsSection(): ReactNode {
  const t = useStrings(strings)
  const tools = useQuery('modelTool.list', { layer: useLayer() })
  const clashes = useQuery('modelTool.clashes', {}).data ?? []
  const settings = useQuery('settings.get', {}).data
  const items = tools.data?.items ?? []
  const on = items.filter(({ state }) => state === 'on')
  const tokens = on.reduce((sum, tool) => sum + tool.tokens, 0)
  const total = t('total', { on: on.length, all: items.length, tokens })
  return (
    <Disclosure title={t('title')} badges={tools.data && <Badge>{total}</Badge>} isOpen={clashes.length > 0}>
      <p className="tr-muted">{t('intro')}</p>
      {clashes.length > 0 && <Notice tone="warn">{t('clash', { names: clashes.join(', ') })}</Notice>}
      {settings && (
        <List label={t('confirmations')}>
          {CONFIRMATIONS.map((key) => (
            <SwitchRow
              key={key}
              title={t(key)}
              checked={settings[key]}
              onChange={(asks) => act('settings.set', { [key]: asks })}
            />
          ))}
        </List>
      )}
      <Loaded query={tools}>
        {() => (
          <>
            <ToolSets on={on.map(({ name }) => name)} />
            <List label={t('title')}>
              {items.map((tool) => (
                <ToolItem key={tool.name} tool={tool} />
              ))}
            </List>
          </>
        )}
      </Loaded>
    </Disclosure>
  )
}

function ToolItem({ tool }: { tool: ModelToolRow }): ReactNode {
  const t = useStrings(strings)
  const [family, verb] = tool.name.split('_manager_') as [Word, Word]
  const facts = [
    family === 'tool' ? t('tool') : t(verb, { what: t(family) }),
    t('bytes', { bytes: tool.bytes }),
    tool.asks && t('asks', { when: tool.asks }),
  ]
  return (
    <Row
      title={tool.name}
      detail={facts.filter(Boolean).join(' · ')}
      actions={<ItemSwitch kind="model-tool" id={tool.name} decision={tool} />}
    />
  )
}
