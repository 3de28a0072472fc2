import type { ReactNode } from 'react'
import type { Finding } from '../../../index.d.ts'
import { useSettled } from '../data/hooks.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { useLayer } from '../scope/layer.ts'
import { Icon } from '../ui/Icon.tsx'
import { Empty, List, Loaded, Notice, Section, Toolbar } from '../ui/layout.tsx'
import { spotlight } from '../ui/spotlight.ts'
import { useEscape } from '../ui/useEscape.ts'
import { tabFilter } from '../data/filter.ts'
import { Button } from '../ui/controls.tsx'
import { settingsMatching } from './settings.ts'
import { strings } from './strings.ts'
import { openTab, type TabId, TABS } from './tabs.ts'

const PAUSE_MS = 150

/** What the search box found, in place of the tabs. */
export function Findings({ query, onDone }: { query: string; onDone(): void }): ReactNode {
  const t = useStrings(strings)
  const layer = useLayer()
  const settled = useSettled(query, PAUSE_MS, '')
  const found = useQuery('find', settled ? { layer, query: settled } : null)
  useEscape(onDone)

  function goTo(tab: TabId, { title, within }: Finding): void {
    // These two tabs search the full text, as the box did.
    tabFilter.set({ tab, text: tab === 'sessions' || tab === 'memories' || !title ? query : (within ?? title) })
    spotlight(title, within ?? undefined)
    openTab.set(tab)
    onDone()
  }

  return (
    <Loaded query={found}>
      {({ items: hits, more, problems }) => {
        const items = [...hits, ...settingsMatching(settled)]
        return (
          <>
            {problems.map(({ message }, index) => (
              <Notice key={index} tone="warn">
                {message}
              </Notice>
            ))}
            {items.length === 0 && <Empty>{t('nothingFound', { query: settled })}</Empty>}
            {(Object.keys(TABS) as TabId[])
              .filter((tab) => items.some((item) => item.tab === tab))
              .map((tab) => (
                <Section key={tab} title={t(tab)}>
                  <List label={t(tab)}>
                    {items.map(
                      (item, index) =>
                        item.tab === tab && <Found key={index} item={item} onOpen={() => goTo(tab, item)} />,
                    )}
                  </List>
                  {!!more[tab] && (
                    <Toolbar>
                      <Button variant="ghost" onClick={() => goTo(tab, { tab, title: '', note: '', within: null })}>
                        {t('more', { count: more[tab] })}
                      </Button>
                    </Toolbar>
                  )}
                </Section>
              ))}
          </>
        )
      }}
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
