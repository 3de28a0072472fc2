// The host's MCP client stops a server by killing the process that it started. On Windows that is the `cmd.exe`
// of a launcher such as `npx.cmd`, and the server itself would live on.
import { AsyncLocalStorage } from 'node:async_hooks'
import { type ChildProcess, execFile } from 'node:child_process'
import { subscribe, unsubscribe } from 'node:diagnostics_channel'
import { join } from 'node:path'
import type { Context } from './types.ts'

const starter = new AsyncLocalStorage<Context>()

/** Runs a client so that killing any process that it starts, now or on a reconnect, kills the whole tree. */
export function withWholeTrees<T>(ctx: Context, start: () => T): T {
  if (process.platform !== 'win32') return start()
  const onChild = (message: unknown): void => {
    if (starter.getStore() === ctx) widenKill((message as { process: ChildProcess }).process)
  }
  ctx.effect(() => {
    subscribe('child_process', onChild)
    return () => void unsubscribe('child_process', onChild)
  })
  return starter.run(ctx, start)
}

function widenKill(child: ChildProcess): void {
  const killAlone = child.kill.bind(child)
  child.kill = (signal) => {
    // The id of a process that has ended may be another's by now.
    if (child.pid === undefined || child.exitCode !== null || child.signalCode !== null) return killAlone(signal)
    const taskkill = join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', 'taskkill.exe')
    execFile(taskkill, ['/pid', String(child.pid), '/t', '/f'], { windowsHide: true }, () => killAlone(signal))
    return true
  }
}
