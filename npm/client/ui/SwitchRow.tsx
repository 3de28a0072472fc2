import type { ReactNode } from 'react'
import { Switch } from './controls.tsx'
import { Row } from './layout.tsx'

interface SwitchRowProps {
  title: string
  detail?: ReactNode
  checked: boolean
  disabled?: boolean
  onChange(checked: boolean): void
}

/** One setting in a `List`. */
export function SwitchRow({ title, detail, ...toggle }: SwitchRowProps): ReactNode {
  return <Row title={title} detail={detail} actions={<Switch label={title} {...toggle} />} />
}
