import type { ReactNode } from 'react'
import type { Value } from '../../../index.d.ts'
import { act, change } from '../data/useAction.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { useLayer } from '../scope/layer.ts'
import { Button, Select } from '../ui/controls.tsx'
import { Toolbar } from '../ui/layout.tsx'
import { NameDialog } from '../ui/questions.tsx'
import { useDialog } from '../ui/useDialog.tsx'
import { strings } from './strings.ts'

/** The options of a `Select`. The built-in sets are named in the page's language. */
export function useSetOptions(sets: Value<'modelToolSet.list'>['items']): { value: string; label: string }[] {
  const t = useStrings(strings)
  return sets.map(({ name, isBuiltIn }) => ({ value: name, label: isBuiltIn ? t(name as 'default') : name }))
}

/** Applies, saves and deletes sets. The one that is shown is whichever matches the tools that are `on`. */
export function ToolSets({ on }: { on: string[] }): ReactNode {
  const t = useStrings(strings)
  const layer = useLayer()
  const { data } = useQuery('modelToolSet.list', { tools: on })
  const sets = data?.items ?? []
  const current = sets.find(({ name }) => name === data?.matching)
  const [dialog, open] = useDialog()
  const options = useSetOptions(sets)
  const save = (name: string): Promise<unknown> => change('modelToolSet.save', { name, tools: on })
  const askName = (): void => open(NameDialog, { title: t('saveSet'), hint: t('setHint', { count: on.length }), save })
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
      {data && !current && <Button onClick={askName}>{t('saveSet')}</Button>}
      {current?.isBuiltIn === false && (
        <Button onClick={() => act('modelToolSet.remove', { name: current.name })}>{t('deleteSet')}</Button>
      )}
      {dialog}
    </Toolbar>
  )
}
