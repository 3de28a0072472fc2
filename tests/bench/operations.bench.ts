// Every operation of the table over HTTP, the everyday commands, each model tool, each tab's first paint and a first
// turn, on the large home of `operations/home.ts` and on a tenth of it, in DSH 0.1 with one live conversation.
//
// What a click waits for is the median of three calls, and bulk work is done once. A stall is the longest delay of the
// host's event loop during a call, and the least of its runs: the host's own garbage collection falls on any. A model
// tool is timed by the host's log, with its card answered at once. A command includes the start of Node. Growth is
// counted from 10 ms, below which a time is mostly noise. All rows go to `.work/operations.tsv`, and
// `BENCH_ONLY=<regular expression>` picks some.
import assert from 'node:assert/strict'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { OpName, Reply } from '../../index.d.ts'
import { root } from '../../scripts/lib/run.mjs'
import { App } from '../support/browser.ts'
import { toolCall } from '../support/world.ts'
import { type Case, CASES, INTERNAL, type Run, TOKEN } from './operations/cases.ts'
import { COMMANDS, modelCalls, TABS } from './operations/entrances.ts'
import { Home, range } from './operations/home.ts'
import { median, report, timed, withStall } from './support.ts'

const RUNS = 3
const SHOWN = 5
const ONLY = new RegExp(process.env.BENCH_ONLY ?? '')

interface Time {
  pace: Case<OpName>['pace'] | 'command' | 'model tool' | 'tab' | 'turn' | 'write'
  ms: number
  stall: number
}
type Times = Map<string, Time>

let names = 0
const faults: string[] = []

function lastLine<T>(home: Home, file: string): T {
  return JSON.parse(readFileSync(home.path(file), 'utf8').trimEnd().split('\n').at(-1)!)
}

async function timeOperation(home: Home, op: OpName, { pace, args, after, refusal }: Case<OpName>): Promise<Time> {
  const { world } = home
  const headers = { 'x-dsh-token': TOKEN }
  const send = async (name: OpName, given: unknown): Promise<Reply<never>> => {
    const needsToken = (await world.call('access.get')).state === 'on'
    return world.reply(name, given as never, needsToken ? headers : {}) as never
  }
  const call: Run['call'] = async (name, given) => {
    const reply = await send(name, given)
    return reply.ok ? reply.value : assert.fail(`${name}: ${reply.error.code}: ${reply.error.message}`)
  }
  const samples = []
  for (const _ of range(pace === 'click' ? RUNS : 1)) {
    const run = { home, call, name: `new-${++names}`, layer: { session: home.session } }
    const [given, { state }] = [await args(run), await world.call('access.get')]
    // What the last change set going has ended, as it has between two clicks.
    await sleep(100)
    let reply!: Reply<never>
    samples.push(
      await withStall(world, async () => (reply = (await world.reply(op, given, state === 'on' ? headers : {})) as never)),
    )
    assert.equal(
      reply.ok ? undefined : reply.error.code,
      refusal,
      reply.ok ? 'not refused' : `${reply.error.code}: ${reply.error.message}`,
    )
    if (reply.ok) await after?.(run, reply.value)
  }
  return { pace, ms: median(samples.map(({ ms }) => ms)), stall: Math.min(...samples.map(({ stall }) => stall)) }
}

async function timeOperations(home: Home, times: Times): Promise<void> {
  const { ops } = await home.world.call('ops.describe')
  assert.deepEqual(
    Object.entries(CASES)
      .map(([name, how]) => [name, how === INTERNAL])
      .sort(),
    ops.map(({ name, internal }) => [name, internal]).sort(),
  )
  for (const [op, how] of Object.entries(CASES)) {
    if (how === INTERNAL || !ONLY.test(op)) continue
    await timeOperation(home, op as OpName, how as Case<OpName>).then(
      (time) => times.set(op, time),
      (cause: Error) => faults.push(`${op}: ${cause.message}`),
    )
  }
}

async function timeCommands({ world }: Home, times: Times): Promise<void> {
  for (const command of COMMANDS.filter((command) => ONLY.test(`toolroom ${command}`))) {
    const ms = await timed(1, async () =>
      assert.equal((await world.site.toolroom(...command.split(' '))).code, 0, command),
    )
    times.set(`toolroom ${command}`, { pace: 'command', ms, stall: 0 })
  }
}

async function timeModelTools(home: Home, times: Times): Promise<void> {
  const { world } = home
  const calls = Object.entries(modelCalls(`new-${++names}`))
  const tools = (await world.call('modelTool.describe')).items.map(({ name }) => name)
  assert.deepEqual(calls.map(([name]) => name).sort(), [...tools, 'tool_search'].sort())
  const session = await world.conversation()
  await world.call('modelToolSet.apply', { name: 'all', layer: { session } })
  for (const [name, args] of calls.filter(([name]) => ONLY.test(name))) {
    const { results, events } = await world.host.turn(session, toolCall(name, args), { approve: true })
    if (results[0]!.startsWith('Error')) faults.push(`${name}: ${results[0]}`)
    const at = (type: string): number => events.find((event) => event.type === type)!.time
times.set(name, { pace: 'model tool', ms: at('tool/result') - at('tool/call'), stall: 0 })
  }
}

async function timeTabs(home: Home, times: Times): Promise<void> {
  const [app, tabs] = [new App(home.world), TABS.filter((tab) => ONLY.test(`tab ${tab}`))]
  if (tabs.length === 0) return
  try {
    await app.open()
    const panel = await app.openPanel(undefined, { isEverywhere: true })
    await sleep(2000)
    for (const tab of tabs) {
      const ms = await panel.getByRole('tab', { name: tab, exact: true }).evaluate(async (button: HTMLElement) => {
        const start = performance.now()
        button.click()
        do await new Promise(requestAnimationFrame)
        while (document.querySelector('.tr-panel .tr-loading'))
        await new Promise((done) => setTimeout(done))
        return performance.now() - start
      })
      times.set(`tab ${tab}`, { pace: 'tab', ms, stall: 0 })
      await sleep(1000)
    }
  } finally {
    await app.browser?.close()
  }
}

async function timeTurns(home: Home, times: Times): Promise<void> {
  const { world } = home
  async function ourShare(what: string, prepare: () => Promise<string>): Promise<void> {
    if (!ONLY.test(what)) return
    const samples = []
    for (const _ of range(5)) {
      const session = await prepare()
      await sleep(300)
      await world.say(session)
      samples.push(
        Object.values(lastLine<{ times: Record<string, number> }>(home, 'steps.jsonl').times).reduce((a, b) => a + b),
      )
    }
    times.set(what, { pace: 'turn', ms: median(samples), stall: 0 })
  }
  await ourShare('a first turn', () => world.conversation())
  await ourShare('a first turn in a scene', () => world.conversation('scene-3'))
}

/** A switch that concerns every conversation, with this many live. */
async function timeWrites(home: Home, times: Times): Promise<void> {
  const { world } = home
  for (const live of [1, home.count(200)].filter(() => ONLY.test('a write'))) {
    for (const _ of range(live - 1)) await world.say(await world.conversation())
    const samples = []
    for (const run of range(11)) {
      await sleep(200)
      const state = run % 2 ? 'off' : 'inherit'
      samples.push(await withStall(world, () => world.call('switch.set', { kind: 'skill', ids: ['skill-2'], state })))
    }
    const what = live === 1 ? 'a write with few live conversations' : 'a write with many'
    times.set(what, {
      pace: 'write',
      ms: median(samples.map(({ ms }) => ms)),
      stall: median(samples.map(({ stall }) => stall)),
    })
  }
}

async function measure(part: number): Promise<Times> {
  const [home, times] = [new Home(part), new Map() as Times]
  try {
    await home.start()
    for (const step of [timeTurns, timeCommands, timeTabs, timeModelTools, timeWrites]) await step(home, times)
    await home.world.restart()
    home.session = await home.world.conversation()
    await home.world.say(home.session)
    await timeOperations(home, times)
    return times
  } finally {
    await home.world.destroy()
  }
}

const [tenth, large] = [await measure(0.1), await measure(1)]
const rows = [...large].map(([what, time]) => {
  const small = tenth.get(what)?.ms ?? NaN
  return { what, ...time, small, growth: time.ms / Math.max(small, 10) }
})
const line = ({ what, pace, small, ms, stall }: (typeof rows)[number]): string =>
  [what, pace, ...[small, ms, stall].map((figure) => figure.toFixed(1))].join('\t')
writeFileSync(
  join(root, '.work', 'operations.tsv'),
  ['what\tpace\ttenth\tlarge\tstall', ...rows.map(line), ''].join('\n'),
)

function worst(title: string, paces: Time['pace'][], by: 'ms' | 'growth' | 'stall', atMost?: number): void {
  const sorted = rows.filter(({ pace }) => paces.includes(pace)).sort((a, b) => b[by] - a[by])
  const over = sorted.filter((row) => row[by] > (atMost ?? Infinity)).length
  for (const row of sorted.slice(0, Math.max(SHOWN, over)))
    report({ what: `${title}: ${row.what}`, value: row[by], unit: by === 'growth' ? 'times' : 'ms', atMost })
}
worst('Slowest click', ['click'], 'ms', 50)
worst('Fastest-growing bulk work', ['bulk'], 'growth', 12)
worst('Slowest bulk work', ['bulk'], 'ms')
worst('Longest stall', ['click', 'bulk', 'waits', 'write'], 'stall', 20)
worst('Our share', ['turn'], 'ms', 50)
for (const pace of ['write', 'command', 'model tool', 'tab'] as const) worst(`Slowest ${pace}`, [pace], 'ms')
assert.deepEqual(faults, [])
