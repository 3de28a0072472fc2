import { useContext, useEffect, useRef, useState } from 'react'
import type { Args, OpName, Value } from '../../../index.d.ts'
import { LanguageContext } from '../host/language.ts'
import { type ApiError, call, UNREACHABLE } from './api.ts'
import { revision } from './revision.ts'
import { isSame, useStore } from './store.ts'

export interface Query<T> {
  /** The last answer stays while the next is on its way, so nothing flickers. */
  data?: T
  error?: ApiError
  /** The answer is still the one to earlier arguments, or there is none yet. */
  isStale?: boolean
}

const RETRY_MS = 2000
const underway = new Map<string, Promise<unknown>>()

/** Components that ask the same at the same moment share one request: few connections are left with many tabs open. */
function read<Op extends OpName>(op: Op, json: string, moment: string): Promise<Value<Op>> {
  const key = `${op} ${moment} ${json}`
  const request =
    underway.get(key) ??
    call(op, JSON.parse(json) as Args<Op>, { isRepeated: true }).finally(() => underway.delete(key))
  underway.set(key, request)
  return request as Promise<Value<Op>>
}

/** Reads an operation now and after every change. `null` arguments hold it back. */
export function useQuery<Op extends OpName>(op: Op, args: Args<Op> | null): Query<Value<Op>> {
  const [query, setQuery] = useState<Query<Value<Op>>>({})
  const [answeredJson, setAnsweredJson] = useState<string>()
  const json = JSON.stringify(args)
  const seen = useStore(revision)
  const language = useContext(LanguageContext)
  const [retries, setRetries] = useState(0)
  useEffect(() => {
    if (query.error?.code !== UNREACHABLE) return
    const timer = setTimeout(setRetries, RETRY_MS * Math.min(retries + 1, 5), retries + 1)
    return () => clearTimeout(timer)
  }, [query, retries])
  const turns = useRef({ asked: 0, answered: 0 })
  useEffect(() => {
    if (json === 'null') return
    const turn = ++turns.current.asked
    // Only a later answer makes one stale. A later question does not, or a stream of changes would hold them all back.
    function settle(next: (last: Query<Value<Op>>) => Query<Value<Op>>): void {
      if (turn < turns.current.answered) return
      turns.current.answered = turn
      setQuery(next)
      setAnsweredJson(json)
    }
    read(op, json, `${seen} ${language}`).then(
      (data) => settle((last) => (isSame(last.data, data) ? last : { data })),
      (error: ApiError) => settle(() => ({ error })),
    )
  }, [op, json, seen, language, retries])
  return { ...query, isStale: answeredJson !== json }
}

/** Keeps the first answer: what the user agrees to or edits must not change under their eyes. */
export function useOnce<Op extends OpName>(op: Op, args: Args<Op> | null): Query<Value<Op>> {
  const [first, setFirst] = useState<Query<Value<Op>>>()
  const query = useQuery(op, first ? null : args)
  if (query.data && !first) setFirst(query)
  return first ?? query
}
