// What a scene can say about one of its servers.
import type { ReactNode } from 'react'
import type { ScenePick, SceneRow } from '../../../index.d.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { Button, Checkbox, Select } from '../ui/controls.tsx'
import { Toolbar } from '../ui/layout.tsx'
import { Picker } from './Picker.tsx'
import { strings } from './strings.ts'

export function ServerTools({
  server,
  onChange,
}: {
  server: ScenePick
  onChange(tools?: ScenePick[]): void
}): ReactNode {
  const t = useStrings(strings)
  const what = t('toolsOf', { name: server.name })
  const reading = useQuery('mcp.tools', { name: server.name }).data?.items.filter(({ onlyReads }) => onlyReads) ?? []
  return (
    <>
      <Toolbar>
        <div className="tr-grow">
          <Checkbox
            label={t('choose', { what })}
            checked={!!server.tools}
            onChange={(on) => onChange(on ? [] : undefined)}
          />
        </div>
        {reading.length > 0 && (
          <Button onClick={() => onChange(reading.map(({ name }) => ({ name })))}>{t('readOnly')}</Button>
        )}
      </Toolbar>
      {server.tools && (
        <Picker what={what} kind="mcp-tool" prefix={`${server.name}/`} picks={server.tools} onChange={onChange} />
      )}
    </>
  )
}

interface AskingProps {
  server: string
  overrides: SceneRow['overrides']
  onChange(overrides: SceneRow['overrides']): void
}

/** Adds a rule to the scene's single switches, where it is listed and can be taken out. */
export function ServerAsking({ server, overrides, onChange }: AskingProps): ReactNode {
  const t = useStrings(strings)
  const tools = useQuery('mcp.tools', { name: server }).data?.items ?? []
  const targets = [
    { value: `${server}/*`, label: t('everyTool') },
    ...tools.map(({ id, name }) => ({ value: id, label: name })),
  ]
  return (
    <Toolbar>
      {(['off', 'on'] as const).map((state) => {
        const label = t(state === 'off' ? 'addAsk' : 'addAllow')
        return (
          <Select
            key={state}
            label={label}
            hideLabel
            value=""
            options={[{ value: '', label }, ...targets]}
            onChange={(id) => onChange({ ...overrides, 'mcp-approval': { ...overrides['mcp-approval'], [id]: state } })}
          />
        )
      })}
    </Toolbar>
  )
}
