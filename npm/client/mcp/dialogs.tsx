import { type ReactNode, useState } from 'react'
import type { ServerRow } from '../../../index.d.ts'
import { change } from '../data/useAction.ts'
import { useStrings } from '../host/language.ts'
import { Select, TextField } from '../ui/controls.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Notice } from '../ui/layout.tsx'
import { common } from '../ui/strings.ts'
import { strings } from './strings.ts'

interface ServerDialogProps {
  server: ServerRow
  onClose(): void
}

export function RenameDialog({ server: { name }, onClose }: ServerDialogProps): ReactNode {
  const [t, c] = [useStrings(strings), useStrings(common)]
  const [to, setTo] = useState(name)
  return (
    <Dialog
      title={t('renameTitle', { name })}
      submit={{ label: c('rename'), disabled: to.trim() === name, run: () => change('mcp.rename', { name, to }) }}
      onClose={onClose}
    >
      <TextField label={c('name')} hint={t('renameHint')} required value={to} onChange={setTo} />
    </Dialog>
  )
}

export function MoveDialog({ server: { name, origin }, onClose }: ServerDialogProps): ReactNode {
  const t = useStrings(strings)
  const places = (['store', 'home', 'profile'] as const).filter((place) => place !== origin)
  const [to, setTo] = useState(places[0]!)
  return (
    <Dialog
      title={t('moveTitle', { name })}
      submit={{ label: t('moveNow'), run: () => change('mcp.move', { name, to }) }}
      onClose={onClose}
    >
      <Select<typeof to>
        label={t('moveTo')}
        value={to}
        options={places.map((value) => ({ value, label: t(value) }))}
        onChange={setTo}
      />
      <Notice tone={to === 'store' ? 'neutral' : 'warn'}>{t(to === 'store' ? 'storeHint' : 'patchHint')}</Notice>
    </Dialog>
  )
}
