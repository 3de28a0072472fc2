import type { ReactNode } from 'react'
import type { IndexProgress } from '../../../index.d.ts'
import { usePolling } from '../data/revision.ts'
import { useStrings } from '../host/language.ts'
import { ProgressBar } from '../ui/Progress.tsx'
import { strings } from './strings.ts'

const POLL_MS = 1000

/** Draw it only while an answer is incomplete: it keeps asking for a better one. */
export function Indexing(progress: IndexProgress): ReactNode {
  const label = useStrings(strings)('indexing')
  usePolling(POLL_MS)
  return <ProgressBar label={label} {...progress} />
}
