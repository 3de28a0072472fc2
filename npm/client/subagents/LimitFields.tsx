// The fields for one allow or deny list.
import type { ReactNode } from 'react'
import type { ToolLimit } from '../../../index.d.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { useLayer } from '../scope/layer.ts'
import { Checkbox, Select, TextField } from '../ui/controls.tsx'
import { Disclosure, Notice, Toolbar } from '../ui/layout.tsx'
import { strings } from './strings.ts'

/** A limit as it stands in the form. A file may hold both lists, so an allow list keeps its denials. */
export interface TypedLimit {
  mode: 'allTools' | 'allowList' | 'denyList'
  allow: string
  deny: string
}

const MODES: TypedLimit['mode'][] = ['allTools', 'allowList', 'denyList']

const namesIn = (typed: string): string[] => typed.split(/[\s,，、;；]+/).filter(Boolean)

export function toTyped({ allow, deny }: ToolLimit): TypedLimit {
  const mode = allow ? 'allowList' : deny.length > 0 ? 'denyList' : 'allTools'
  return { mode, allow: allow?.join(', ') ?? '', deny: deny.join(', ') }
}

export function toLimit({ mode, allow, deny }: TypedLimit): ToolLimit {
  return { allow: mode === 'allowList' ? namesIn(allow) : undefined, deny: mode === 'allTools' ? [] : namesIn(deny) }
}

interface LimitFieldsProps {
  label: string
  known?: string[]
  value: TypedLimit
  onChange(value: TypedLimit): void
  children?: ReactNode
}

export function LimitFields({ label, known, value, onChange, children }: LimitFieldsProps): ReactNode {
  const t = useStrings(strings)
  const list = value.mode === 'allowList' ? 'allow' : 'deny'
  const names = namesIn(value[list])
  const layer = useLayer()
  const asked = known && value.mode !== 'allTools' ? { names, offered: known, layer } : null
  const unknown = useQuery('persona.unknownTools', asked).data ?? []
  const field = (key: 'allow' | 'deny'): ReactNode => (
    <TextField
      label={t(key === 'allow' ? 'allowed' : 'denied')}
      hint={key === list ? t('namesHint') : undefined}
      isCode
      value={value[key]}
      onChange={(typed) => onChange({ ...value, [key]: typed })}
    />
  )
  const tick = (name: string, isOn: boolean): void =>
    onChange({ ...value, [list]: (isOn ? [...names, name] : names.filter((other) => other !== name)).join(', ') })
  return (
    <div className="tr-stack" role="group" aria-label={label}>
      <Select
        label={label}
        value={value.mode}
        options={MODES.map((mode) => ({ value: mode, label: t(mode) }))}
        onChange={(mode) => onChange({ ...value, mode })}
      />
      {value.mode !== 'allTools' && (
        <>
          {field(list)}
          {list === 'allow' && value.deny && field('deny')}
          {unknown.length > 0 && <Notice tone="warn">{t('unknownTools', { names: unknown.join(', ') })}</Notice>}
          <Disclosure title={t('pick')}>
            <Toolbar>
              {known?.map((name) => (
                <Checkbox key={name} label={name} checked={names.includes(name)} onChange={(on) => tick(name, on)} />
              ))}
            </Toolbar>
          </Disclosure>
        </>
      )}
      {children && <Toolbar>{children}</Toolbar>}
    </div>
  )
}
