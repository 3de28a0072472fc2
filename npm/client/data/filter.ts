import { useEffect } from 'react'
import { createStore, useStore } from './store.ts'

/** The text of the open tab's filter field. */
export const tabFilter = createStore({ tab: '', text: '' })

/** The state of a tab's filter field, which the panel's search box fills when it jumps to that tab. */
export function useFilter(tab: string): [string, (text: string) => void] {
  const filter = useStore(tabFilter)
  useEffect(() => () => void (tabFilter.get().tab === tab && tabFilter.set({ tab: '', text: '' })), [tab])
  return [filter.tab === tab ? filter.text : '', (text) => tabFilter.set({ tab, text })]
}
