// Toolroom's MCP client beside the host's own, in the same host and the same run.
//
// Readiness is the time from asking for `server-everything` until its tools are known: inside the host for its client,
// and over HTTP for ours. Calls go to two processes of one small server, which the clients use in turn, and are timed
// around each tool's `execute`. Threads are counted in /proc, so that figure needs Linux.
import assert from 'node:assert/strict'
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { quirkyServer, untilStatus } from '../e2e/mcp/support.ts'
import { type HostVersion, NEW_HOST, OLD_HOST, realServer } from '../support/site.ts'
import { World } from '../support/world.ts'
import { addClock, median, report, scaled, timed } from './support.ts'

const STARTS = Math.max(3, scaled(21))
const CALLS = [
  { what: 'A small call', tool: 'hello', args: {}, length: 'hello {}'.length, runs: scaled(3000) },
  { what: 'A result of 2 MB', tool: 'large', args: { bytes: 2 << 20 }, length: 2 << 20, runs: scaled(100) },
]

/** How often each of our threads has been woken. A thread takes its name from the one that started it. */
function wakeUps(pid: number): number[] {
  const threads = readdirSync(`/proc/${pid}/task`).map((id) =>
    readFileSync(join(`/proc/${pid}/task`, id, 'status'), 'utf8'),
  )
  const ours = threads.filter((status) => /^Name:\s*(toolroom|tokio)/.test(status))
  return ours.map((status) => Number(/^voluntary_ctxt_switches:\s*(\d+)/m.exec(status)![1]))
}

async function measure(version: HostVersion): Promise<void> {
  const world = await new World(version).create()
  addClock(world, 'mcp-clock')
  async function inHost(job: string, args: object) {
    const answer = await (await world.host.post('/mcp-clock', { job, ...args })).json()
    assert.equal(answer.failure, undefined)
    return answer
  }
  function compare(what: string, ours: number[], theirs: number[], atLeast: number): void {
    report({ what: `${what} (DSH ${version})`, value: median(ours), unit: 'ms' })
    report({ what: "… with the host's client", value: median(theirs), unit: 'ms' })
    report({ what: '… times as fast', value: median(theirs) / median(ours), unit: '×', atLeast })
  }

  try {
    await world.boot()
    const config = realServer('everything')
    await world.call('mcp.save', { name: 'everything', ...config })
    const [ours, theirs]: number[][] = [[], []]
    for (let run = 0; run < STARTS; run++) {
      theirs.push(await inHost('start', { config }))
      const start = async () =>
        assert.equal((await world.call('mcp.restart', { name: 'everything' })).status, 'running')
      ours.push(await timed(1, start))
      await world.call('mcp.stop', { name: 'everything' })
    }
    compare('A server is ready', ours, theirs, version === NEW_HOST ? 2 : 1)
    await world.call('mcp.remove', { name: 'everything' })

    for (const name of ['ours', 'theirs']) await world.call('mcp.save', { name, ...quirkyServer() })
    await world.call('mcp.move', { name: 'theirs', to: 'home' })
    await untilStatus(world, 'theirs', 'running')
    const session = await world.conversation()
    await world.say(session)
    for (const { what, tool, ...call } of CALLS) {
      const tools = [`mcp__ours__${tool}`, `mcp__theirs__${tool}`]
      const [own, hosted] = await inHost('call', { session, tools, ...call })
      compare(what, own, hosted, 1)
    }

    assert.ok(wakeUps(world.process.pid).length > 1)
    await world.call('mcp.remove', { name: 'ours' })
    await sleep(4000)
    const before = wakeUps(world.process.pid)
    await sleep(5000)
    const woken = wakeUps(world.process.pid).filter((count, at) => count !== before[at])
    report({
      what: "Threads left once no server runs, the store's own included",
      value: before.length,
      unit: '',
      atMost: 1,
    })
    report({ what: '… that wake in 5 s', value: woken.length, unit: '', atMost: 0 })
  } finally {
    await world.destroy()
  }
}

for (const version of [OLD_HOST, NEW_HOST]) await measure(version)
