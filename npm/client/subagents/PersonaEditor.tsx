import type { ReactNode } from 'react'
import type { HostModel, PersonaFile } from '../../../index.d.ts'
import { call } from '../data/api.ts'
import { Picker } from '../scenes/Picker.tsx'
import { kinds } from '../scope/strings.ts'
import { change } from '../data/useAction.ts'
import { fieldsOf, useDraft } from '../data/useDraft.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { Button, Checkbox, Select, TextField } from '../ui/controls.tsx'
import { EditorDialog } from '../ui/EditorDialog.tsx'
import { Disclosure, Notice, Toolbar } from '../ui/layout.tsx'
import { common } from '../ui/strings.ts'
import { LimitFields, toLimit, toTyped } from './LimitFields.tsx'
import { strings } from './strings.ts'

const ANY_DEPTH = 99
const BLANK = { name: '', description: '', body: '', output: '', provider: '', model: '', reasoningEffort: '' }

function formOf(persona?: PersonaFile) {
  const { name, description, body, output, provider, model, reasoningEffort } = persona ?? BLANK
  return {
    name,
    description,
    body,
    output,
    provider,
    model,
    reasoningEffort,
    revision: persona?.revision,
    catalogDepth: persona?.catalogDepth ?? 1,
    continuable: persona?.continuable ?? false,
    equipment: persona?.equipment ?? {},
    limit: toTyped({ allow: persona?.tools ?? undefined, deny: persona?.toolsDeny ?? [] }),
    byPreset: Object.entries(persona?.toolsByPreset ?? {}).map(([id, limit]) => ({ id, limit: toTyped(limit) })),
  }
}

export function PersonaEditor({ persona, onClose }: { persona?: PersonaFile; onClose(): void }): ReactNode {
  const [t, c, kindName] = [useStrings(strings), useStrings(common), useStrings(kinds)]
  const name = persona?.name ?? ''
  const draft = useDraft(`persona:${name}`, formOf(persona))
  const { value, update } = draft
  const field = fieldsOf(value, update)
  const choices = useQuery('persona.choices', {}).data
  const presetName = (id: string): string => choices?.agentPresets.find((preset) => preset.id === id)?.name ?? id
  const freePresets = choices?.agentPresets.filter(({ id }) => value.byPreset.every((rule) => rule.id !== id)) ?? []
  const depthLabel = (depth: number): string =>
    t(depth === 1 ? 'depth1' : depth === 2 ? 'depth2' : depth === ANY_DEPTH ? 'depthAny' : 'depthN', {
      depth: depth - 1,
    })

  const save = (): Promise<void> =>
    draft.save(persona && (() => call('persona.get', { name }).then(formOf)), (changed, now) => {
      // Only a change to its equipment confirms it.
      const { limit, byPreset, ...fields } = { ...(now ?? value), ...changed, equipment: changed.equipment }
      const { allow = null, deny } = toLimit(limit)
      const toolsByPreset = Object.fromEntries(byPreset.map((rule) => [rule.id, toLimit(rule.limit)]))
      const identity = { name: fields.name.trim(), from: persona?.name, isNew: !persona }
      return change('persona.save', { ...fields, ...identity, tools: allow, toolsDeny: deny, toolsByPreset })
    })

  return (
    <EditorDialog name={name} newTitle={t('create')} isWide draft={draft} save={save} onClose={onClose}>
      {persona?.problem && <Notice tone="warn">{`${persona.problem}\n${persona.path}`}</Notice>}
      <TextField label={c('name')} required {...field('name')} />
      <TextField label={c('description')} hint={t('descriptionHint')} rows={2} {...field('description')} />
      <TextField label={t('body')} required rows={7} {...field('body')} />
      <TextField label={t('output')} hint={t('outputHint')} rows={2} {...field('output')} />
      <ModelFields models={choices?.models ?? []} route={value} onChange={update} />
      <Select
        label={t('depth')}
        hint={value.catalogDepth > 1 ? t('depthHint') : undefined}
        value={String(value.catalogDepth)}
        options={[...new Set([1, 2, 3, value.catalogDepth, ANY_DEPTH])].map((depth) => ({
          value: String(depth),
          label: depthLabel(depth),
        }))}
        onChange={(depth) => update({ catalogDepth: Number(depth) })}
      />
      <Checkbox
        label={t('continuable')}
        checked={value.continuable}
        onChange={(continuable) => update({ continuable })}
      />
      <Disclosure title={t('equipment')} isOpen={Object.keys(value.equipment).length > 0}>
        <p className="tr-muted">{t('equipmentHint')}</p>
        {(['mcp', 'skill', 'memory'] as const).map((kind) => (
          <section key={kind} className="tr-stack">
            <h3>{kindName(kind)}</h3>
            <Picker
              what={kindName(kind)}
              kind={kind}
              isPlain
              picks={(value.equipment[kind] ?? []).map((id) => ({ name: id }))}
              onChange={(picks) =>
                update({ equipment: { ...value.equipment, [kind]: picks.map((pick) => pick.name) } })
              }
            />
          </section>
        ))}
      </Disclosure>
      <LimitFields label={t('tools')} known={choices?.tools} {...field('limit')} />
      {value.byPreset.map(({ id, limit }) => (
        <LimitFields
          key={id}
          label={t('toolsIn', { name: presetName(id) })}
          known={choices?.tools}
          value={limit}
          onChange={(limit) =>
            update({ byPreset: value.byPreset.map((rule) => (rule.id === id ? { id, limit } : rule)) })
          }
        >
          <Button variant="ghost" onClick={() => update({ byPreset: value.byPreset.filter((rule) => rule.id !== id) })}>
            {t('dropPreset', { name: presetName(id) })}
          </Button>
        </LimitFields>
      ))}
      {freePresets.length > 0 && (
        <Select
          label={t('addPreset')}
          value=""
          options={[{ id: '', name: t('choosePreset') }, ...freePresets].map(({ id, name }) => ({
            value: id,
            label: name,
          }))}
          onChange={(id) => update({ byPreset: [...value.byPreset, { id, limit: value.limit }] })}
        />
      )}
    </EditorDialog>
  )
}

type Route = Pick<PersonaFile, 'provider' | 'model' | 'reasoningEffort'>

interface ModelFieldsProps {
  models: HostModel[]
  route: Route
  onChange(route: Partial<Route>): void
}

function ModelFields({ models, route, onChange }: ModelFieldsProps): ReactNode {
  const t = useStrings(strings)
  const chosen = models.findIndex(
    ({ provider, model }) => model.id === route.model && ['', provider.id].includes(route.provider),
  )
  const isUnlisted = route.model !== '' && chosen < 0
  // The conversation's model is not known beforehand, so every level that some model has is on offer.
  const levels = (chosen < 0 ? models : [models[chosen]!]).flatMap(({ efforts }) => efforts)
  const efforts = new Map([['', t('defaultEffort')], ...levels.map(({ id, name }) => [id, name] as const)])
  if (!efforts.has(route.reasoningEffort))
    efforts.set(route.reasoningEffort, t('unlisted', { name: route.reasoningEffort }))

  function pick(index: string): void {
    if (index === 'unlisted') return
    const entry = models[Number(index)]
    onChange({ provider: entry?.provider.id ?? '', model: entry?.model.id ?? '', reasoningEffort: '' })
  }

  return (
    <Toolbar>
      <Select
        label={t('model')}
        value={isUnlisted ? 'unlisted' : String(chosen)}
        options={[
          { value: '-1', label: t('parentModel') },
          ...models.map(({ provider, model }, index) => ({
            value: String(index),
            label: `${provider.name} · ${model.name}`,
          })),
          ...(isUnlisted ? [{ value: 'unlisted', label: t('unlisted', { name: route.model }) }] : []),
        ]}
        onChange={pick}
      />
      <Select
        label={t('effort')}
        value={route.reasoningEffort}
        options={[...efforts].map(([value, label]) => ({ value, label }))}
        onChange={(reasoningEffort) => onChange({ reasoningEffort })}
      />
    </Toolbar>
  )
}
