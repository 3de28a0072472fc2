// Form fields for the lists and numbers of a server's definition.
import type { ReactNode } from 'react'
import { useStrings } from '../host/language.ts'
import { Button, TextField } from '../ui/controls.tsx'
import { Toolbar } from '../ui/layout.tsx'
import { common } from '../ui/strings.ts'
import { strings } from './strings.ts'

export type Pair = [name: string, value: string]

interface ListProps<T> {
  label: string
  addLabel: string
  items: T[]
  onChange(items: T[]): void
}

interface RowsProps<T> extends ListProps<T> {
  blank: T
  children(item: T, number: number, set: (item: T) => void): ReactNode
}

function Rows<T>({ label, addLabel, items, blank, onChange, children }: RowsProps<T>): ReactNode {
  const t = useStrings(strings)
  function add({ currentTarget: button }: { currentTarget: HTMLElement }): void {
    onChange([...items, blank])
    requestAnimationFrame(() => button.previousElementSibling?.querySelector('input')?.focus())
  }
  return (
    <fieldset className="tr-mcp-group">
      <legend>{label}</legend>
      {items.map((item, index) => (
        <Toolbar key={index}>
          {children(item, index + 1, (changed) => onChange(items.with(index, changed)))}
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

export function ArgumentsField(props: ListProps<string>): ReactNode {
  const t = useStrings(strings)
  return (
    <Rows {...props} blank="">
      {(value, number, set) => (
        <TextField label={t('argument', { number })} hideLabel isCode value={value} onChange={set} />
      )}
    </Rows>
  )
}

export function PairsField(props: ListProps<Pair>): ReactNode {
  const [t, c] = [useStrings(strings), useStrings(common)]
  const group = props.label
  return (
    <Rows<Pair> {...props} blank={['', '']}>
      {([name, value], number, set) => (
        <>
          <TextField
            label={t('pairName', { group, number })}
            hideLabel
            isCode
            placeholder={c('name')}
            value={name}
            onChange={(typed) => set([typed, value])}
          />
          <TextField
            label={t('pairValue', { group, number })}
            hideLabel
            isCode
            placeholder={t('value')}
            value={value}
            onChange={(typed) => set([name, typed])}
          />
        </>
      )}
    </Rows>
  )
}

interface NumberProps {
  label: string
  /** The host's default, which holds while the field is empty. */
  fallback: number
  value: number | null | undefined
  onChange(value: number | undefined): void
}

export function NumberField({ label, fallback, value, onChange }: NumberProps): ReactNode {
  return (
    <TextField
      label={label}
      type="number"
      placeholder={String(fallback)}
      value={String(value ?? '')}
      onChange={(typed) => onChange(typed === '' ? undefined : Number(typed))}
    />
  )
}
