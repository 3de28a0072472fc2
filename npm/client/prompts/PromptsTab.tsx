import { type ReactNode, useState } from 'react'
import { useStrings } from '../host/language.ts'
import { useFilter } from '../panel/filter.ts'
import { TextField } from '../ui/controls.tsx'
import { Presets } from './Presets.tsx'
import { type Editing, PromptEditor } from './PromptEditor.tsx'
import './prompts.css'
import { QuickPrompts } from './QuickPrompts.tsx'
import { strings } from './strings.ts'

export function PromptsTab(): ReactNode {
  const t = useStrings(strings)
  const [filter, setFilter] = useFilter('prompts')
  const [editing, setEditing] = useState<Editing>()
  const isShown = ({ name, description }: { name: string; description: string }): boolean =>
    `${name}\n${description}`.toLowerCase().includes(filter.trim().toLowerCase())
  return (
    <>
      <TextField label={t('filter')} placeholder={t('filter')} hideLabel value={filter} onChange={setFilter} />
      <Presets isShown={isShown} onEdit={setEditing} />
      <QuickPrompts isShown={isShown} onEdit={setEditing} />
      {editing && <PromptEditor {...editing} onClose={() => setEditing(undefined)} />}
    </>
  )
}
