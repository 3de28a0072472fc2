// Form fields for the lists and numbers of a server's definition.
import type { ReactNode } from 'react'
import { type Field, fieldsOf } from '../data/useDraft.ts'
import { useStrings } from '../host/language.ts'
import { Button, Select, TextField } from '../ui/controls.tsx'
import { Toolbar } from '../ui/layout.tsx'
import { common } from '../ui/strings.ts'
import { strings } from './strings.ts'

export interface Entry {
  /** Empty for an argument. */
  name: string
  value: string
  /** Absent where the user leaves that to Toolroom. */
  isSecret?: boolean
}

interface ListProps {
  label: string
  addLabel: string
  value: Entry[]
  /** A patch file has no place for the marks. */
  canMark: boolean
  onChange(items: Entry[]): void
}

interface RowsProps extends ListProps {
  children(field: Field<Entry>, number: number): ReactNode
}

const MARKS = { guess: undefined, secret: true, plain: false }
type Mark = keyof typeof MARKS

function Rows({ label, addLabel, value: items, canMark, onChange, children }: RowsProps): ReactNode {
  const t = useStrings(strings)
  const set = (index: number, change: Partial<Entry>): void =>
    onChange(items.with(index, { ...items[index]!, ...change }))
  function add({ currentTarget: button }: { currentTarget: HTMLElement }): void {
    onChange([...items, { name: '', value: '' }])
    requestAnimationFrame(() => button.previousElementSibling?.querySelector('input')?.focus())
  }
  return (
    <fieldset className="tr-mcp-group">
      <legend>{label}</legend>
      {items.map((item, index) => (
        <Toolbar key={index}>
          {children(
            fieldsOf(item, (change) => set(index, change)),
            index + 1,
          )}
          {canMark && (
            <Select<Mark>
              label={t('secrecyOf', { name: `${label} ${index + 1}` })}
              hideLabel
              value={item.isSecret === undefined ? 'guess' : item.isSecret ? 'secret' : 'plain'}
              options={(Object.keys(MARKS) as Mark[]).map((value) => ({ value, label: t(value) }))}
              onChange={(mark) => set(index, { isSecret: MARKS[mark] })}
            />
          )}
          <Button
            variant="ghost"
            icon="close"
            aria-label={t('removeItem', { name: `${label} ${index + 1}` })}
            onClick={() => onChange(items.toSpliced(index, 1))}
          />
        </Toolbar>
      ))}
      <Button icon="plus" onClick={add}>
        {addLabel}
      </Button>
    </fieldset>
  )
}

export function ArgumentsField(props: ListProps): ReactNode {
  const t = useStrings(strings)
  return (
    <Rows {...props}>
      {(field, number) => <TextField label={t('argument', { number })} hideLabel isCode {...field('value')} />}
    </Rows>
  )
}

export function PairsField(props: ListProps): ReactNode {
  const [t, c] = [useStrings(strings), useStrings(common)]
  const group = props.label
  return (
    <Rows {...props}>
      {(field, number) => (
        <>
          <TextField
            label={t('pairName', { group, number })}
            hideLabel
            isCode
            placeholder={c('name')}
            {...field('name')}
          />
          <TextField
            label={t('pairValue', { group, number })}
            hideLabel
            isCode
            placeholder={t('value')}
            {...field('value')}
          />
        </>
      )}
    </Rows>
  )
}

interface NumberProps {
  label: string
  /** The default, which holds while the field is empty. */
  fallback?: number
  value: number | null | undefined
  onChange(value: number | undefined): void
}

export function NumberField({ label, fallback, value, onChange }: NumberProps): ReactNode {
  return (
    <TextField
      label={label}
      type="number"
      placeholder={fallback?.toString()}
      value={String(value ?? '')}
      onChange={(typed) => onChange(typed === '' ? undefined : Number(typed))}
    />
  )
}
