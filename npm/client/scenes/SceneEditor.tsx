import { type ReactNode, useRef } from 'react'
import type { Kind, ScenePick, SceneRow, State } from '../../../index.d.ts'
import { call } from '../data/api.ts'
import { change } from '../data/useAction.ts'
import { useDraft } from '../data/useDraft.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { useSetOptions } from '../model-tools/ToolSets.tsx'
import { kinds, strings as scopeStrings } from '../scope/strings.ts'
import { Button, Select, Switch, TextField } from '../ui/controls.tsx'
import { EditorDialog } from '../ui/EditorDialog.tsx'
import { Badge, List, Row, Section } from '../ui/layout.tsx'
import { common } from '../ui/strings.ts'
import { Picker } from './Picker.tsx'
import { ServerAsking, ServerTools } from './ServerDetails.tsx'
import { strings } from './strings.ts'

export const SECTIONS = [
  { field: 'mcp', kind: 'mcp' },
  { field: 'skills', kind: 'skill' },
  { field: 'personas', kind: 'persona' },
  { field: 'bundles', kind: 'bundle' },
  { field: 'clis', kind: 'cli' },
  { field: 'quickPrompts', kind: 'quick-prompt' },
  { field: 'modelTools', kind: 'model-tool' },
] as const

type Scene = Omit<SceneRow, 'name' | 'memories' | 'usedBy'>
type Fields = Partial<Scene> & { name?: string }

export function SceneEditor({ scene, onClose }: { scene?: SceneRow; onClose(): void }): ReactNode {
  const [t, c, kindName] = [useStrings(strings), useStrings(common), useStrings(kinds)]
  const draft = useDraft<Fields & { name: string }>(`scene:${scene?.name ?? ''}`, { name: '', ...scene })
  const { value, update } = draft
  /** The ticks of a domain that is left alone for now. */
  const setAside = useRef<Record<string, ScenePick[] | null | undefined>>({})
  const presets = useQuery('preset.list', {}).data?.items.map(({ name }) => name)
  const presetLabel = (name: string): string => (presets?.includes(name) === false ? `${name} (${t('missing')})` : name)
  const read = (): Promise<SceneRow | undefined> =>
    call('scene.list', {}).then(({ items }) => items.find(({ name }) => name === scene?.name))
  const save = (): Promise<void> =>
    draft.save(scene && read, (changed) =>
      change('scene.save', { ...changed, name: value.name.trim(), from: scene?.name, isNew: !scene }),
    )

  function serverDetails(pick: ScenePick, updatePick: (change: Partial<ScenePick>) => void): ReactNode {
    const { [pick.name]: note = '', ...otherNotes } = Object.assign(Object.create(null), value.notes) as Scene['notes']
    return (
      <>
        <ServerTools server={pick} onChange={(tools) => updatePick({ tools })} />
        <ServerAsking
          server={pick.name}
          overrides={value.overrides ?? {}}
          onChange={(overrides) => update({ overrides })}
        />
        <TextField
          label={t('note')}
          hint={t('noteHint')}
          value={note}
          onChange={(text) => update({ notes: text ? { ...otherNotes, [pick.name]: text } : otherNotes })}
        />
      </>
    )
  }

  return (
    <EditorDialog name={scene?.name} newTitle={t('create')} draft={draft} save={save} onClose={onClose}>
      <TextField label={c('name')} required value={value.name} onChange={(name) => update({ name })} />
      <TextField
        label={c('description')}
        hint={t('descriptionHint')}
        rows={2}
        value={value.description ?? ''}
        onChange={(description) => update({ description })}
      />
      <List label={t('contents')}>
        {SECTIONS.map(({ field, kind }) => {
          const [picks, what] = [value[field], kindName(kind)]
          const set = (next: ScenePick[] | null): void => update({ [field]: next })
          return (
            <Row
              key={field}
              title={what}
              detail={picks ? t('onlyTicked', { count: picks.length }) : t('leftAlone')}
              actions={
                <Switch
                  label={t('choose', { what })}
                  checked={!!picks}
                  onChange={(on) => {
                    set(on ? (setAside.current[field] ?? []) : null)
                    setAside.current[field] = picks
                  }}
                />
              }
            >
              {picks && kind === 'model-tool' && <SavedSets picks={picks} onChange={set} />}
              {picks && (
                <Picker
                  what={what}
                  kind={kind}
                  picks={picks}
                  onChange={set}
                  details={kind === 'mcp' ? serverDetails : undefined}
                />
              )}
            </Row>
          )
        })}
      </List>
      <Select
        label={t('preset')}
        value={value.preset ?? ''}
        options={[...new Set(['', ...(presets ?? []), value.preset ?? ''])].map((name) => ({
          value: name,
          label: name ? presetLabel(name) : t('presetLeftAlone'),
        }))}
        onChange={(preset) => update({ preset })}
      />
      <Overrides overrides={value.overrides ?? {}} onChange={(overrides) => update({ overrides })} />
    </EditorDialog>
  )
}

function SavedSets({ picks, onChange }: { picks: ScenePick[]; onChange(picks: ScenePick[]): void }): ReactNode {
  const t = useStrings(strings)
  const { data } = useQuery('modelToolSet.list', { tools: picks.map(({ name }) => name) })
  const sets = data?.items ?? []
  return (
    <Select
      label={t('useSet')}
      hideLabel
      value={data?.matching ?? ''}
      options={[{ value: '', label: t('useSet') }, ...useSetOptions(sets)]}
      onChange={(chosen) =>
        onChange(sets.find(({ name }) => name === chosen)?.tools.map((name) => ({ name })) ?? picks)
      }
    />
  )
}

interface OverridesProps {
  overrides: Scene['overrides']
  onChange(overrides: Scene['overrides']): void
}

/** Most come from "Save into scene", and can only be taken out here. */
function Overrides({ overrides, onChange }: OverridesProps): ReactNode {
  const [t, s, kindName] = [useStrings(strings), useStrings(scopeStrings), useStrings(kinds)]
  const stateName = (kind: Kind, state?: State): string =>
    kind === 'mcp-approval' ? t(state === 'off' ? 'asks' : 'allows') : s(state === 'on-demand' ? 'onDemand' : state!)
  const rows = (Object.keys(overrides) as Kind[]).flatMap((kind) =>
    Object.entries(overrides[kind] ?? {}).map(([id, state]) => {
      const { [id]: _, ...rest } = overrides[kind] ?? {}
      return (
        <Row
          key={`${kind} ${id}`}
          title={id}
          badges={<Badge>{stateName(kind, state)}</Badge>}
          detail={kindName(kind)}
          actions={
            <Button
              variant="ghost"
              icon="close"
              aria-label={t('removeOverride', { name: id })}
              onClick={() => onChange({ ...overrides, [kind]: rest })}
            />
          }
        />
      )
    }),
  )
  if (rows.length === 0) return null
  return (
    <Section title={t('overrides')}>
      <List label={t('overrides')}>{rows}</List>
    </Section>
  )
}
