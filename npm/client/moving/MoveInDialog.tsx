import { type ReactNode, useState } from 'react'
import { change } from '../data/useAction.ts'
import { useOnce } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { Checkbox } from '../ui/controls.tsx'
import { Pending } from './Pending.tsx'
import { ReviewDialog } from './ReviewDialog.tsx'
import { strings } from './strings.ts'

export function MoveInDialog({ onClose }: { onClose(): void }): ReactNode {
  const t = useStrings(strings)
  const preview = useOnce('migrate.preview', {})
  const [chosen, setTurnOn] = useState<boolean>()
  if (!preview.data) return <Pending title={t('moveIn')} query={preview} onClose={onClose} />
  // A plugin without its servers is half a plugin.
  const hasBundle = preview.data.items.some(({ kind, outcome }) => kind === 'bundle' && outcome !== 'same')
  const turnOn = chosen ?? hasBundle
  const hasForeignServers =
    hasBundle ||
    preview.data.items.some(({ id, kind, outcome }) => id.startsWith('agent.') && kind === 'mcp' && outcome !== 'same')
  return (
    <ReviewDialog
      title={t('moveIn')}
      report={preview.data}
      empty={t('nothingFound')}
      apply={(choices) => change('migrate.apply', { ...choices, turnOn })}
      onClose={onClose}
    >
      {hasForeignServers && <Checkbox label={t('turnOnForeign')} checked={turnOn} onChange={setTurnOn} />}
    </ReviewDialog>
  )
}
