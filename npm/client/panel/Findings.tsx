import { type ReactNode, useEffect, useState } from 'react'
import type { Finding } from '../../../index.d.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { useLayer } from '../scope/layer.ts'
import { Icon } from '../ui/Icon.tsx'
import { Empty, List, Loaded, Notice, Section } from '../ui/layout.tsx'
import { spotlight } from '../ui/spotlight.ts'
import { useEscape } from '../ui/useEscape.ts'
import { tabFilter } from '../data/filter.ts'
import { strings } from './strings.ts'
import { openTab, TAB_ORDER, type TabId } from './tabs.ts'

const PAUSE_MS = 150

/** What the search box found, in place of the tabs. */
export function Findings({ query, onDone }: { query: string; onDone(): void }): ReactNode {
  const t = useStrings(strings)
  const layer = useLayer()
  const [settled, setSettled] = useState<string>()
  const found = useQuery('find', settled ? { layer, query: settled } : null)
  useEscape(onDone)
  useEffect(() => {
    const timer = setTimeout(() => setSettled(query), PAUSE_MS)
    return () => clearTimeout(timer)
  }, [query])

  function goTo(tab: TabId, { title }: Finding): void {
    // These two tabs search the full text, as the box did.
    tabFilter.set({ tab, text: tab === 'sessions' || tab === 'memories' ? query : title })
    spotlight(title)
    openTab.set(tab)
    onDone()
  }

  return (
    <Loaded query={found}>
      {({ items, problems }) => (
        <>
          {problems.map(({ message }, index) => (
            <Notice key={index} tone="warn">
              {message}
            </Notice>
          ))}
          {items.length === 0 && <Empty>{t('nothingFound', { query: settled ?? '' })}</Empty>}
          {TAB_ORDER.filter((tab) => items.some((item) => item.tab === tab)).map((tab) => (
            <Section key={tab} title={t(tab)}>
              <List label={t(tab)}>
                {items.map(
                  (item, index) => item.tab === tab && <Found key={index} item={item} onOpen={() => goTo(tab, item)} />,
                )}
              </List>
            </Section>
          ))}
        </>
      )}
    </Loaded>
  )
}

function Found({ item, onOpen }: { item: Finding; onOpen(): void }): ReactNode {
  return (
    <li className="tr-finding">
      <button type="button" onClick={onOpen}>
        <span className="tr-grow">
          {item.title}
          <span className="tr-muted">{item.note}</span>
        </span>
        <Icon name="right" size={14} />
      </button>
    </li>
  )
}
