import assert from 'node:assert/strict'
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { realServer } from '../../support/site.ts'
import { eventually } from '../../support/wait.ts'
import { toolCall } from '../../support/world.ts'

export const LONG_TOOL = 'reports.export-a-name-so-long-that-the-host-has-to-cut-and-hash-it'

export function oddServer(...args: string[]) {
  return { transport: 'stdio', command: process.execPath, args: [join(import.meta.dirname, 'odd-server.mjs'), ...args] }
}

export function quirkyServer(...args: string[]) {
  return { command: process.execPath, args: [join(import.meta.dirname, 'quirky-server.mjs'), ...args] }
}

/** Options of Node for a program that would listen on every interface. */
export const ON_LOOPBACK = ['--import', new URL('../fixtures/on-loopback.mjs', import.meta.url).href]

/** `server-everything` over HTTP or SSE. */
export async function serveEverything(transport: 'streamableHttp' | 'sse') {
  const { command, args } = realServer('everything', transport)
  const child = spawn(command, [...ON_LOOPBACK, ...args], {
    stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
  })
  const exited = once(child, 'exit')
  const [port] = await once(child, 'message')
  const stop = () => (child.kill('SIGKILL'), exited)
  return { url: `http://127.0.0.1:${port}/${transport === 'sse' ? 'sse' : 'mcp'}`, stop }
}

export async function card(world, name: string) {
  return (await world.call('mcp.list')).items.find((item) => item.name === name)
}

export function untilStatus(world, name: string, status: string, problem?: RegExp) {
  return eventually(async () => {
    const shown = await card(world, name)
    assert.equal(shown.status, status, JSON.stringify(shown))
    if (problem) assert.match(shown.problem, problem)
    return shown
  })
}

/** Asks an odd server, through the model, which process it is. */
export async function pidOf(world, session: string, server: string): Promise<number> {
  const [result] = (await world.host.turn(session, toolCall(`mcp__${server}__pid`))).results
  assert.match(result, /^\d+ /)
  return parseInt(result)
}

export function untilGone(pid: number) {
  return eventually(() => assert.throws(() => process.kill(pid, 0)))
}

/** The files in the DSH home that hold a piece of text. */
export function filesWith(world, text: string): string[] {
  const walk = (dir) =>
    readdirSync(dir, { withFileTypes: true }).flatMap((entry) => {
      if (entry.isDirectory()) return entry.name === 'node_modules' ? [] : walk(join(dir, entry.name))
      return entry.isFile() && readFileSync(join(dir, entry.name)).includes(text) ? [entry.name] : []
    })
  return walk(world.site.dshHome)
}
