import { useContext, useEffect, useState } from 'react'
import type { Args, OpName, Value } from '../../../index.d.ts'
import { LanguageContext } from '../host/language.ts'
import { type ApiError, call } from './api.ts'
import { revision } from './revision.ts'
import { useStore } from './store.ts'

export interface Query<T> {
  /** The last answer stays while the next is on its way, so nothing flickers. */
  data?: T
  error?: ApiError
}

/** Reads an operation now and after every change. `null` arguments hold it back. */
export function useQuery<Op extends OpName>(op: Op, args: Args<Op> | null): Query<Value<Op>> {
  const [query, setQuery] = useState<Query<Value<Op>>>({})
  const json = JSON.stringify(args)
  const seen = useStore(revision)
  const language = useContext(LanguageContext)
  useEffect(() => {
    if (json === 'null') return
    let isCurrent = true
    call(op, JSON.parse(json) as Args<Op>).then(
      (data) => isCurrent && setQuery({ data }),
      (error: ApiError) => isCurrent && setQuery({ error }),
    )
    return () => {
      isCurrent = false
    }
  }, [op, json, seen, language])
  return query
}
