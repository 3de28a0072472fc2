// Loading a preview. It is read once: what the user agrees to must not change under their eyes.
import { type ReactNode, useState } from 'react'
import type { Args, OpName, Value } from '../../../index.d.ts'
import { type Query, useQuery } from '../data/useQuery.ts'
import { Dialog } from '../ui/Dialog.tsx'
import { Loaded } from '../ui/layout.tsx'

export function useOnce<Op extends OpName>(op: Op, args: Args<Op> | null): Query<Value<Op>> {
  const [first, setFirst] = useState<Query<Value<Op>>>()
  const query = useQuery(op, first ? null : args)
  if (query.data && !first) setFirst(query)
  return first ?? query
}

export function Pending({
  title,
  query,
  onClose,
}: {
  title: string
  query: Query<unknown>
  onClose(): void
}): ReactNode {
  return (
    <Dialog title={title} onClose={onClose}>
      <Loaded query={query}>{() => null}</Loaded>
    </Dialog>
  )
}
