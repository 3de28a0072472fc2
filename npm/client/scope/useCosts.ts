// A list of a thousand rows asks for its costs once.
import { useEffect, useState } from 'react'
import type { Kind, LayerRef, Value } from '../../../index.d.ts'
import { call } from '../data/api.ts'
import { revision } from '../data/revision.ts'
import { useStore } from '../data/store.ts'

type Costs = Value<'context.costs'>

const requests = new Map<string, Promise<Costs | undefined>>()
let requestedAt = -1

function shared(json: string, seen: number): Promise<Costs | undefined> {
  if (requestedAt !== seen) requests.clear()
  requestedAt = seen
  // A row does without its cost if that cannot be had: the list around it shows the error.
  const request =
    requests.get(json) ?? call('context.costs', JSON.parse(json), { isRepeated: true }).catch(() => undefined)
  requests.set(json, request)
  return request
}

export function useCosts(kind: Kind, layer: LayerRef): Costs | undefined {
  const [costs, setCosts] = useState<Costs>()
  const json = JSON.stringify({ kind, layer })
  const seen = useStore(revision)
  useEffect(() => {
    let isCurrent = true
    void shared(json, seen).then((answer) => isCurrent && setCosts(answer))
    return () => {
      isCurrent = false
    }
  }, [json, seen])
  return costs
}
