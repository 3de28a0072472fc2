// The dialogs that ask one thing.
import { type ReactNode, useState } from 'react'
import { useStrings } from '../host/language.ts'
import { TextField } from './controls.tsx'
import { Dialog, type DialogProps } from './Dialog.tsx'
import { common } from './strings.ts'

type ConfirmProps = Pick<DialogProps, 'title' | 'submit' | 'onClose'> & { text: string }

export function ConfirmDialog({ text, ...dialog }: ConfirmProps): ReactNode {
  return (
    <Dialog {...dialog}>
      <p className="tr-row-detail">{text}</p>
    </Dialog>
  )
}

interface NameProps extends Pick<DialogProps, 'title' | 'onClose'> {
  initial?: string
  hint?: string
  save(name: string): Promise<unknown>
}

export function NameDialog({ initial = '', hint, save, ...dialog }: NameProps): ReactNode {
  const c = useStrings(common)
  const [name, setName] = useState(initial)
  return (
    <Dialog {...dialog} submit={{ label: c('save'), run: () => save(name.trim()) }}>
      <TextField label={c('name')} hint={hint} required value={name} onChange={setName} />
    </Dialog>
  )
}
