// Waits until the host has loaded a change to its patch files.
import { utimes } from 'node:fs/promises'
import { setTimeout as sleep } from 'node:timers/promises'
import { isDeepStrictEqual } from 'node:util'
import type { ConfirmPatch, Expectation, PatchFault } from '../../../index.d.ts'
import { stateOf } from '../compat/loader.ts'
import { type LoadedRow, loadedRows, onPatchRejected, reloadsPatches } from '../compat/mcp-rows.ts'
import type { Context } from '../compat/types.ts'

/** Longer than the span in which the older host's watcher ignores a second write. */
const POLL_MS = 120
const POLLS = 170
/** A write that the watcher missed is shown to it again after this many polls. */
const NUDGES_AT = [6, 40]
/** A row that is loaded and still starting after this many polls is a slow server, not a refusal. */
const SLOW_AT = 80

type Progress = 'unseen' | 'starting' | 'running' | 'failed'

function progressOf({ exists, disabled, config }: Expectation, row: LoadedRow | undefined): Progress {
  if (!row) return exists ? 'unseen' : 'running'
  if (exists === false || (disabled !== null && disabled !== row.disabled)) return 'unseen'
  if (config && !isDeepStrictEqual(config, JSON.parse(JSON.stringify(row.options.config ?? null)))) return 'unseen'
  const state = row.disabled ? 'running' : stateOf(row.fiber)
  return state === 'running' || state === 'starting' || state === 'failed' ? state : 'unseen'
}

/** `null` if the host took it. */
export async function confirmLoad(ctx: Context, change: ConfirmPatch): Promise<PatchFault | null> {
  if (!reloadsPatches(ctx)) return null
  let isRejected = false
  const stopListening = onPatchRejected(ctx, () => (isRejected = true))
  try {
    for (let poll = 1; poll <= POLLS; poll++) {
      await sleep(POLL_MS, undefined, { ref: false })
      const rows = new Map(loadedRows(ctx).map((row) => [row.options.id, row]))
      const progress = new Set(change.expected.map((expected) => progressOf(expected, rows.get(expected.id))))
      if (isRejected || progress.has('failed')) return 'rejected'
      if (!progress.has('unseen') && (!progress.has('starting') || poll >= SLOW_AT)) return null
      if (NUDGES_AT.includes(poll) && progress.has('unseen')) {
        await Promise.allSettled(change.files.map((file) => utimes(file, new Date(), new Date())))
      }
    }
    return 'timeout'
  } finally {
    stopListening()
  }
}
