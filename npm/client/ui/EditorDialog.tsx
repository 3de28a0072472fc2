import type { ReactNode } from 'react'
import { useStrings } from '../host/language.ts'
import { Dialog, type DialogProps } from './Dialog.tsx'
import { common } from './strings.ts'

interface EditorProps extends Omit<DialogProps, 'title' | 'submit'> {
  /** Of the item that is edited. A new one has none, and its dialog has `newTitle`. */
  name?: string
  newTitle: string
  save(): Promise<unknown>
  canSave?: boolean
}

export function EditorDialog({ name, newTitle, save, canSave = true, ...dialog }: EditorProps): ReactNode {
  const c = useStrings(common)
  const title = name ? c('editTitle', { name }) : newTitle
  return <Dialog title={title} submit={{ label: c('save'), run: save, disabled: !canSave }} {...dialog} />
}
