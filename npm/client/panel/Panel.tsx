import { type ReactNode, useState } from 'react'
import { Discover } from '../discover/Discover.tsx'
import { act } from '../data/useAction.ts'
import { useQuery } from '../data/useQuery.ts'
import { HistoryButton } from '../history/HistoryButton.tsx'
import { useStrings } from '../host/language.ts'
import { LayerPicker } from '../scope/LayerPicker.tsx'
import { Boundary } from '../ui/Boundary.tsx'
import { Button } from '../ui/controls.tsx'
import { FilterField } from '../ui/FilterField.tsx'
import { Notice, Toolbar } from '../ui/layout.tsx'
import { common } from '../ui/strings.ts'
import { Findings } from './Findings.tsx'
import './panel.css'
import { StartAfresh } from './StartAfresh.tsx'
import { strings } from './strings.ts'
import { TabView } from './TabView.tsx'

/** `onClose` adds a button, for a surface that has none of its own. */
export function Panel({ onClose }: { onClose?(): void }): ReactNode {
  const [t, c] = [useStrings(strings), useStrings(common)]
  const health = useQuery('health.get', {})
  const [query, setQuery] = useState('')
  const problems = health.error ? [health.error] : (health.data?.problems ?? [])
  const isLost = health.data?.isLost === true
  const isUsable = !isLost && health.error?.code !== 'addon.missing' && health.error?.code !== 'plugin.off'
  return (
    <div className="tr-root tr-stack tr-panel">
      <Toolbar>
        <h2>{t('title')}</h2>
        {isUsable && (
          <Boundary>
            <FilterField label={t('search')} value={query} onChange={setQuery} />
            <Discover />
            <HistoryButton />
          </Boundary>
        )}
        {onClose && <Button variant="ghost" icon="close" aria-label={c('close')} onClick={onClose} />}
      </Toolbar>
      {problems.length > 0 && (
        <Notice tone="error">
          {problems.map(({ message }) => (
            <p key={message}>{message}</p>
          ))}
          {isLost && <StartAfresh />}
          {isUsable && !health.error && <Button onClick={() => act('health.dismiss', {})}>{t('dismiss')}</Button>}
        </Notice>
      )}
      {isUsable && (
        <>
          <Boundary>
            <LayerPicker />
          </Boundary>
          <Boundary>
            {query.trim() ? <Findings query={query.trim()} onDone={() => setQuery('')} /> : <TabView />}
          </Boundary>
        </>
      )}
    </div>
  )
}
