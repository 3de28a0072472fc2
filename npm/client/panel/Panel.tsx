import { type KeyboardEvent, type ReactNode, useId } from 'react'
import { ContextButton } from '../context/ContextButton.tsx'
import { useStore } from '../data/store.ts'
import { act } from '../data/useAction.ts'
import { useQuery } from '../data/useQuery.ts'
import { HistoryButton } from '../history/HistoryButton.tsx'
import { useStrings } from '../host/language.ts'
import { MovingOffers } from '../moving/MovingOffers.tsx'
import { LayerPicker } from '../scope/LayerPicker.tsx'
import { Boundary } from '../ui/Boundary.tsx'
import { Button } from '../ui/controls.tsx'
import { Notice, Toolbar } from '../ui/layout.tsx'
import './panel.css'
import { strings } from './strings.ts'
import { openTab, TAB_ORDER, TABS } from './tabs.ts'

export function Panel(): ReactNode {
  const t = useStrings(strings)
  const health = useQuery('health.get', {})
  const problems = health.error ? [health.error] : (health.data?.problems ?? [])
  return (
    <div className="tr-root tr-stack tr-panel">
      <Toolbar>
        <h2 className="tr-grow">{t('title')}</h2>
        <ContextButton />
        <HistoryButton />
      </Toolbar>
      {problems.length > 0 && (
        <Notice tone="error">
          {problems.map(({ message }) => (
            <p key={message}>{message}</p>
          ))}
          {!health.error && <Button onClick={() => act('health.dismiss', {})}>{t('dismiss')}</Button>}
        </Notice>
      )}
      {health.error?.code !== 'addon.missing' && (
        <>
          <LayerPicker />
          <MovingOffers />
          <Tabs />
        </>
      )}
    </div>
  )
}

function Tabs(): ReactNode {
  const t = useStrings(strings)
  const id = useId()
  const current = useStore(openTab)
  const tabs = TAB_ORDER.filter((tab) => TABS[tab])
  const Tab = TABS[current]

  function onKeyDown({ key }: KeyboardEvent): void {
    const at = tabs.indexOf(current)
    const index = { ArrowRight: at + 1, ArrowLeft: at - 1, Home: 0, End: -1 }[key]
    const next = index === undefined ? undefined : tabs.at(index % tabs.length)
    if (!next) return
    openTab.set(next)
    document.getElementById(id + next)?.focus()
  }

  return (
    <>
      <div className="tr-tabs" role="tablist" aria-label={t('title')} onKeyDown={onKeyDown}>
        {tabs.map((tab) => (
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
        <Boundary key={current}>{Tab && <Tab />}</Boundary>
      </div>
    </>
  )
}
