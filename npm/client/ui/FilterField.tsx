import type { ReactNode } from 'react'
import { TextField } from './controls.tsx'

interface FilterFieldProps {
  /** Shown as the placeholder. */
  label: string
  value: string
  onChange(value: string): void
}

export function FilterField(props: FilterFieldProps): ReactNode {
  return <TextField type="search" hideLabel placeholder={props.label} {...props} />
}

/** Whether one of `texts` holds what was typed into a filter field, in any case or width. */
export function passesFilter(typed: string, ...texts: (string | null | undefined)[]): boolean {
  return fold(texts.join('\n')).includes(fold(typed).trim())
}

function fold(text: string): string {
  return text.normalize('NFKC').toLowerCase()
}
