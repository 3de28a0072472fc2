import type { ReactNode } from 'react'
import type { Kind, ScenePick, SceneRow } from '../../../index.d.ts'
import { change } from '../data/useAction.ts'
import { useDraft } from '../data/useDraft.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { useLayer } from '../scope/layer.ts'
import { Checkbox, Select, Switch, TextField } from '../ui/controls.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Badge, List, Row, Toolbar } from '../ui/layout.tsx'
import { common } from '../ui/strings.ts'
import { strings } from './strings.ts'

export const SECTIONS = [
  { field: 'mcp', kind: 'mcp' },
  { field: 'skills', kind: 'skill' },
  { field: 'personas', kind: 'persona' },
] as const

export function SceneEditor({ scene, onClose }: { scene?: SceneRow; onClose(): void }): ReactNode {
  const [t, c] = [useStrings(strings), useStrings(common)]
  const { value, update, discard } = useDraft<Partial<SceneRow> & { name: string }>(
    `scene:${scene?.name ?? ''}`,
    scene ?? { name: '' },
  )
  const presets = useQuery('preset.list', {}).data?.items.map(({ name }) => name) ?? []
  return (
    <Dialog
      title={scene ? t('editTitle', { name: scene.name }) : t('create')}
      submit={{ label: c('save'), run: () => change('scene.save', value).then(discard) }}
      onCancel={discard}
      onClose={onClose}
    >
      {!scene && <TextField label={c('name')} required value={value.name} onChange={(name) => update({ name })} />}
      <TextField
        label={c('description')}
        hint={t('descriptionHint')}
        rows={2}
        value={value.description ?? ''}
        onChange={(description) => update({ description })}
      />
      <List label={t('list')}>
        {SECTIONS.map(({ field, kind }) => (
          <Picker
            key={field}
            title={t(field)}
            kind={kind}
            picks={value[field] ?? null}
            onChange={(picks) => update({ [field]: picks })}
          />
        ))}
      </List>
      <Select
        label={t('preset')}
        value={value.preset ?? ''}
        options={[...new Set(['', ...presets, value.preset ?? ''])].map((name) => ({
          value: name,
          label: name || t('leftAlone'),
        }))}
        onChange={(preset) => update({ preset })}
      />
    </Dialog>
  )
}

interface PickerProps {
  title: string
  kind: Kind
  picks: ScenePick[] | null
  onChange(picks: ScenePick[] | null): void
}

function Picker({ title, kind, picks, onChange }: PickerProps): ReactNode {
  const t = useStrings(strings)
  const existing = useQuery('switch.list', { kind, layer: useLayer() }).data?.items.map(({ id }) => id)
  const ticked = picks?.map(({ name }) => name) ?? []
  const names = [...new Set([...(existing ?? []), ...ticked])]
  return (
    <Row
      title={title}
      detail={t(picks ? 'onlyTicked' : 'leftAlone')}
      actions={
        <Switch
          label={t('choose', { what: title })}
          checked={picks !== null}
          onChange={(on) => onChange(on ? [] : null)}
        />
      }
    >
      {picks && (
        <Toolbar>
          {names.length === 0 && <span className="tr-muted">{t('nothingToTick')}</span>}
          {names.map((name) => (
            <Checkbox
              key={name}
              label={name}
              checked={ticked.includes(name)}
              onChange={(on) => onChange(on ? [...picks, { name }] : picks.filter((pick) => pick.name !== name))}
            >
              {existing?.includes(name) === false && <Badge tone="warn">{t('missing')}</Badge>}
            </Checkbox>
          ))}
        </Toolbar>
      )}
    </Row>
  )
}
