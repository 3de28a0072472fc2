// The buttons that head most lists.
import type { ComponentProps, ReactNode } from 'react'
import { useStrings } from '../host/language.ts'
import { Button } from './controls.tsx'
import { common } from './strings.ts'

export function AddButton(props: ComponentProps<typeof Button>): ReactNode {
  return <Button variant="primary" icon="plus" {...props} />
}

export function ImportButton({ onClick }: { onClick(): void }): ReactNode {
  return (
    <Button icon="upload" onClick={onClick}>
      {useStrings(common)('import')}
    </Button>
  )
}
