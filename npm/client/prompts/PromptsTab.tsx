import { type ReactNode, useState } from 'react'
import { useStrings } from '../host/language.ts'
import { useFilter } from '../data/filter.ts'
import { FilterField, passesFilter } from '../ui/FilterField.tsx'
import { Presets } from './Presets.tsx'
import { type Editing, PromptEditor } from './PromptEditor.tsx'
import { QuickPrompts } from './QuickPrompts.tsx'
import { strings } from './strings.ts'

export function PromptsTab(): ReactNode {
  const t = useStrings(strings)
  const [filter, setFilter] = useFilter('prompts')
  const [editing, setEditing] = useState<Editing>()
  const isShown = ({ name, description }: { name: string; description: string }): boolean =>
    passesFilter(filter, name, description)
  return (
    <>
      <FilterField label={t('filter')} value={filter} onChange={setFilter} />
      <Presets isShown={isShown} onEdit={setEditing} />
      <QuickPrompts isShown={isShown} onEdit={setEditing} />
      {editing && <PromptEditor {...editing} onClose={() => setEditing(undefined)} />}
    </>
  )
}
