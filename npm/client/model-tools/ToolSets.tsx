import { type ReactNode, useState } from 'react'
import type { Value } from '../../../index.d.ts'
import { act, change } from '../data/useAction.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { useLayer } from '../scope/layer.ts'
import { Button, Select, TextField } from '../ui/controls.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Toolbar } from '../ui/layout.tsx'
import { common } from '../ui/strings.ts'
import { strings } from './strings.ts'

/** The options of a `Select`. The built-in sets are named in the page's language. */
export function useSetOptions(sets: Value<'modelToolSet.list'>['items']): { value: string; label: string }[] {
  const t = useStrings(strings)
  return sets.map(({ name, isBuiltIn }) => ({ value: name, label: isBuiltIn ? t(name as 'default') : name }))
}

/** Applies, saves and deletes sets. The one that is shown is whichever matches the tools that are `on`. */
export function ToolSets({ on }: { on: string[] }): ReactNode {
  const [t, c] = [useStrings(strings), useStrings(common)]
  const layer = useLayer()
  const { data } = useQuery('modelToolSet.list', {})
  const sets = data?.items ?? []
  const current = sets.findLast(({ tools }) => tools.join() === on.join())
  const [name, setName] = useState<string>()
  const options = useSetOptions(sets)
  return (
    <Toolbar>
      <span className="tr-muted">{t('set')}</span>
      <Select
        label={t('set')}
        hideLabel
        value={current?.name ?? ''}
        options={current ? options : [{ value: '', label: t('custom') }, ...options]}
        onChange={(name) => act('modelToolSet.apply', { name, layer })}
      />
      {data && !current && <Button onClick={() => setName('')}>{t('saveSet')}</Button>}
      {current?.isBuiltIn === false && (
        <Button onClick={() => act('modelToolSet.remove', { name: current.name })}>{t('deleteSet')}</Button>
      )}
      {name !== undefined && (
        <Dialog
          title={t('saveSet')}
          submit={{ label: c('save'), run: () => change('modelToolSet.save', { name: name.trim(), tools: on }) }}
          onClose={() => setName(undefined)}
        >
          <TextField
            label={c('name')}
            hint={t('setHint', { count: on.length })}
            required
            value={name}
            onChange={setName}
          />
        </Dialog>
      )}
    </Toolbar>
  )
}
