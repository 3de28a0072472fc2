import type { ReactNode } from 'react'
import type { Query } from '../data/useQuery.ts'
import { Dialog } from '../ui/Dialog.tsx'
import { Loaded } from '../ui/layout.tsx'

/** Stands in for a dialog while its preview loads. */
export function Pending(props: { title: string; query: Query<unknown>; onClose(): void }): ReactNode {
  return (
    <Dialog title={props.title} onClose={props.onClose}>
      <Loaded query={props.query}>{() => null}</Loaded>
    </Dialog>
  )
}
