import { type KeyboardEvent, type ReactNode, useId } from 'react'
import { useStore } from '../data/store.ts'
import { useStrings } from '../host/language.ts'
import { Boundary } from '../ui/Boundary.tsx'
import { Choices } from '../ui/controls.tsx'
import { strings } from './strings.ts'
import { HOST_PARTS, openTab, TAB_ORDER, type TabId, TABS } from './tabs.ts'

export function TabView(): ReactNode {
  const t = useStrings(strings)
  const id = useId()
  const part = useStore(openTab)
  const [Tab, current] = [TABS[part], part === 'cli' || part === 'plugins' ? 'host' : part] as const

  function onKeyDown(event: KeyboardEvent): void {
    const at = TAB_ORDER.indexOf(current)
    const index = { ArrowRight: at + 1, ArrowLeft: at - 1, Home: 0, End: -1 }[event.key]
    const next = index === undefined ? undefined : TAB_ORDER.at(index % TAB_ORDER.length)
    if (!next) return
    event.preventDefault()
    openTab.set(next)
    document.getElementById(id + next)?.focus()
  }

  return (
    <>
      <div className="tr-choices" role="tablist" aria-label={t('title')} onKeyDown={onKeyDown}>
        {TAB_ORDER.map((tab) => (
          <button
            key={tab}
            id={id + tab}
            type="button"
            role="tab"
            aria-selected={tab === current}
            tabIndex={tab === current ? 0 : -1}
            onClick={() => openTab.set(tab)}
          >
            {t(tab)}
          </button>
        ))}
      </div>
      <div className="tr-stack" role="tabpanel" aria-labelledby={id + current}>
        {current === 'host' && (
          <Choices<TabId>
            label={t('host')}
            value={part}
            options={HOST_PARTS.map((value) => ({ value, label: t(value === 'host' ? 'settings' : value) }))}
            onChange={openTab.set}
          />
        )}
        <Boundary key={part}>
          <Tab onOpen={openTab.set} />
        </Boundary>
      </div>
    </>
  )
}
