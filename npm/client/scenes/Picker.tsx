import { Fragment, type ReactNode, useMemo, useState } from 'react'
import type { Kind, ScenePick, State } from '../../../index.d.ts'
import { CAN_BE_ON_DEMAND } from '../data/kinds.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { useLayer } from '../scope/layer.ts'
import { strings as scopeStrings } from '../scope/strings.ts'
import { Button, Checkbox, Select } from '../ui/controls.tsx'
import { FilterField, passesFilter } from '../ui/FilterField.tsx'
import { collator } from '../ui/format.ts'
import { Badge, Toolbar } from '../ui/layout.tsx'
import './scenes.css'
import { strings } from './strings.ts'

const SHOWN = 100
const FILTER_FROM = 8

interface PickerProps {
  /** What the items are called, inside a sentence. */
  what: string
  kind: Kind
  /** Limits it to the ids that start so, and names them without it. */
  prefix?: string
  /** Offers no choice of how an item loads. */
  isPlain?: boolean
  picks: ScenePick[]
  onChange(picks: ScenePick[]): void
  /** What a ticked item unfolds to. */
  details?(pick: ScenePick, update: (change: Partial<ScenePick>) => void): ReactNode
}

/** A list of items to tick. One that is ticked but gone stays in it, marked as missing. */
export function Picker({ what, kind, prefix = '', isPlain, picks, onChange, details }: PickerProps): ReactNode {
  const [t, s] = [useStrings(strings), useStrings(scopeStrings)]
  const [query, setQuery] = useState('')
  const [unfolded, setUnfolded] = useState<string>()
  // What was ticked at first leads the list, and stays there when it is unticked.
  const [first] = useState(() => picks.map(({ name }) => name))
  const listed = useQuery('switch.list', { kind, layer: useLayer() }).data?.items
  const ids = useMemo(() => listed?.map(({ id }) => id).sort(collator.compare), [listed])
  const existing = new Set(ids?.filter((id) => id.startsWith(prefix)).map((id) => id.slice(prefix.length)))
  const ticked = new Map(picks.map((pick) => [pick.name, pick]))
  const all = [...new Set([...first, ...existing, ...ticked.keys()])]
  const names = all.filter((name) => passesFilter(query, name))
  if (ids && all.length === 0) return <p className="tr-muted">{t(prefix ? 'noToolsKnown' : 'nothingToTick')}</p>

  function tick(these: string[], on: boolean): void {
    const added = these.filter((name) => !ticked.has(name)).map((name) => ({ name }))
    const chosen = new Set(these)
    onChange(on ? [...picks, ...added] : picks.filter(({ name }) => !chosen.has(name)))
  }

  return (
    <>
      {all.length >= FILTER_FROM && (
        <Toolbar>
          <FilterField label={t('filterItems', { what })} value={query} onChange={setQuery} />
          <Button onClick={() => tick(names, true)}>{t('tickAll')}</Button>
          <Button onClick={() => tick(names, false)}>{t('tickNone')}</Button>
        </Toolbar>
      )}
      <div className="tr-picks">
        {names.slice(0, SHOWN).map((name) => {
          const pick = ticked.get(name)
          const update = (change: Partial<ScenePick>): void =>
            onChange(picks.map((other) => (other === pick ? { ...other, ...change } : other)))
          return (
            <Fragment key={name}>
              <div className="tr-pick">
                <Checkbox label={name} checked={pick !== undefined} onChange={(on) => tick([name], on)}>
                  {ids && !existing.has(name) && !prefix && <Badge tone="warn">{t('missing')}</Badge>}
                </Checkbox>
                {pick && !isPlain && (CAN_BE_ON_DEMAND.includes(kind) || pick.state === 'off') && (
                  <Select<State | ''>
                    label={t('stateOf', { name })}
                    hideLabel
                    value={pick.state ?? ''}
                    options={[
                      { value: '', label: t('asInherited') },
                      { value: 'on', label: s('auto') },
                      { value: 'always', label: s('always') },
                      { value: 'on-demand', label: s('onDemand') },
                      ...(pick.state === 'off' ? [{ value: pick.state, label: s('off') }] : []),
                    ]}
                    onChange={(state) => update({ state: state || undefined })}
                  />
                )}
                {pick && details && (
                  <Button
                    variant="ghost"
                    icon={unfolded === name ? 'up' : 'down'}
                    aria-label={t('serverDetails', { name })}
                    title={t('serverDetails', { name })}
                    aria-expanded={unfolded === name}
                    onClick={() => setUnfolded(unfolded === name ? undefined : name)}
                  />
                )}
              </div>
              {pick && unfolded === name && <div className="tr-stack tr-pick-details">{details?.(pick, update)}</div>}
            </Fragment>
          )
        })}
        {names.length > SHOWN && <p className="tr-muted">{t('moreItems', { count: names.length - SHOWN })}</p>}
      </div>
    </>
  )
}
