import { useState } from 'react'

export interface Selection {
  has(id: string): boolean
  set(ids: string[], isSelected: boolean): void
  clear(): void
}

export function useSelection(): Selection {
  const [selected, setSelected] = useState<ReadonlySet<string>>(new Set())
  return {
    has: (id) => selected.has(id),
    set: (ids, isSelected) =>
      setSelected((before) => {
        const after = new Set(before)
        for (const id of ids) after[isSelected ? 'add' : 'delete'](id)
        return after
      }),
    clear: () => setSelected(new Set()),
  }
}
