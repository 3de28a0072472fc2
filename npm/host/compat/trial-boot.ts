// The only sure test of the next boot is a boot: a second DSH on a free port, stopped as soon as it is up.
import { spawn } from 'node:child_process'
import { basename } from 'node:path'
import type { Context } from './types.ts'
import { launcher, profileDir } from './loader.ts'

const LIMIT_MS = 180_000
/** The host prints its URL just before it checks that every plugin has started. */
const GRACE_MS = 1500
const KILL_MS = 8000
const KEPT_CHARS = 64 * 1024

/** Resolves to what the host printed if it did not start, and else to `null`. */
export function tryBoot(ctx: Context, signal: AbortSignal): Promise<string | null> {
  signal.throwIfAborted()
  const [program, ...leading] = launcher()
  const overlays = process.argv.filter((arg, at, all) => /^--patch(=|$)/.test(arg) || all[at - 1] === '--patch')
  const args = [...leading, '--profile', basename(profileDir(ctx)), ...overlays, '--no-open', '--port', '0']
  const child = spawn(program!, args, { stdio: ['ignore', 'pipe', 'pipe'], windowsHide: true })
  const timers = [setTimeout(stop, LIMIT_MS)]
  let output = ''
  let phase: 'booting' | 'announced' | 'up' = 'booting'

  function stop(): void {
    child.kill()
    timers.push(setTimeout(() => child.kill('SIGKILL'), KILL_MS))
  }

  function read(text: string): void {
    output = (output + text).slice(-KEPT_CHARS)
    if (phase !== 'booting' || !output.includes('dsh web: http')) return
    phase = 'announced'
    timers.push(
      setTimeout(() => {
        phase = 'up'
        stop()
      }, GRACE_MS),
    )
  }

  for (const stream of [child.stdout, child.stderr]) stream.setEncoding('utf8').on('data', read)
  signal.addEventListener('abort', stop)
  return new Promise<string | null>((resolve, reject) => {
    child.once('error', reject)
    // A host that was failing when it was told to stop still exits with an error.
    child.once('exit', (code) => setImmediate(() => resolve(phase === 'up' && !code ? null : output)))
  }).finally(() => {
    timers.forEach(clearTimeout)
    signal.removeEventListener('abort', stop)
  })
}
