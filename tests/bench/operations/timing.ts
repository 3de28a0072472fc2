// Takes the times on one home, through each entrance.
import assert from 'node:assert/strict'
import { setTimeout as sleep } from 'node:timers/promises'
import type { OpName, Reply } from '../../../index.d.ts'
import { App } from '../../support/browser.ts'
import { toolCall } from '../../support/world.ts'
import { type Case, CASES, INTERNAL, type Run, TOKEN } from './cases.ts'
import { COMMANDS, modelCalls, TABS } from './entrances.ts'
import { type Home, range } from './home.ts'
import { median, timed, withStall } from '../support.ts'

const RUNS = 3
const ONLY = new RegExp(process.env.BENCH_ONLY ?? '')

/** A turn does not wait for these, or waits in them for a server to start. */
const BESIDE_A_TURN = [
  'command.list',
  'learning.wait',
  'mcp.review',
  'mcp.start',
  'mcp.watch',
  'skill.menus',
  'usage.request',
]

export interface Time {
  pace: Case<OpName>['pace'] | 'command' | 'model tool' | 'tab' | 'turn' | 'part' | 'write'
  ms: number
  stall: number
}
export type Times = Map<string, Time>

let names = 0
export const faults: string[] = []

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
      await withStall(
        world,
        async () => (reply = (await world.reply(op, given, state === 'on' ? headers : {})) as never),
      ),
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

export async function timeOperations(home: Home, times: Times): Promise<void> {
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

export async function timeCommands({ world }: Home, times: Times): Promise<void> {
  for (const command of COMMANDS.filter((command) => ONLY.test(`toolroom ${command}`))) {
    const ms = await timed(1, async () =>
      assert.equal((await world.site.toolroom(...command.split(' '))).code, 0, command),
    )
    times.set(`toolroom ${command}`, { pace: 'command', ms, stall: 0 })
  }
}

export async function timeModelTools(home: Home, times: Times): Promise<void> {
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

export async function timeTabs(home: Home, times: Times): Promise<void> {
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

export async function timeTurns(home: Home, times: Times): Promise<void> {
  const { world } = home
  const calls = async (): Promise<{ op: OpName; start: number; end: number }[]> =>
    (await fetch(`${world.host.origin}/core`)).json()
  async function ourShare(what: string, scene?: string): Promise<void> {
    if (!ONLY.test(what)) return
    const [totals, byOp] = [[] as number[], new Map<string, number[]>()]
    for (const _ of range(5)) {
      const session = await world.conversation(scene)
      await sleep(500)
      await calls()
      await world.say(session)
      const held = (await calls()).filter(({ op }) => !BESIDE_A_TURN.includes(op))
      totals.push(held.reduce((sum, { start, end }) => sum + end - start, 0))
      for (const { op, start, end } of held) byOp.set(op, [...(byOp.get(op) ?? []), end - start])
    }
    times.set(what, { pace: 'turn', ms: median(totals), stall: 0 })
    for (const [op, all] of byOp) times.set(`${what}: ${op}`, { pace: 'part', ms: median(all), stall: 0 })
  }
  await ourShare('a first turn')
  await ourShare('a first turn in a scene', 'scene-3')
}

/** A switch that concerns every conversation, with this many live. */
export async function timeWrites(home: Home, times: Times): Promise<void> {
  const { world } = home
  for (const live of [1, home.count(200)].filter(() => ONLY.test('a write'))) {
    for (const n of range(live - 1)) {
      const session = await world.conversation()
      // A turn makes the host read all its skills, so only some have had one.
      if (n % 10 === 0) await world.say(session)
    }
    // Each conversation that was opened has a plan made for it, which is no part of a write.
    await sleep(live * 100)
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
