// What Toolroom adds to a model step, and what entering a scene costs, in a full toolroom on each real host.
//
// The home has 100 open conversations, each in a scene; 1,000 memories of 500 bytes in 100 folders, of which a
// conversation gets 20; and 5 running servers with 100 tools each, all of them sent whole. A plugin of our own
// times Toolroom's listeners and its gate inside the host: the shim, the addon, the store and the look at the files.
// Entering is timed over HTTP until it is acknowledged, beside a request that does nothing. The first step after it,
// in which the host is re-equipped and the new memories are sent, is reported too.
import assert from 'node:assert/strict'
import { readFileSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { type HostVersion, NEW_HOST, OLD_HOST } from '../support/site.ts'
import { ourMessages, World } from '../support/world.ts'
import { addClock, median, report, scaled, timed } from './support.ts'

const CONVERSATIONS = scaled(100)
const SCENES = Math.max(2, scaled(99))
const MEMORIES_PER_FOLDER = 10
const SERVERS = ['alpha', 'beta', 'gamma', 'delta', 'epsilon']
const TOOLS_PER_SERVER = scaled(100)
const RUNS = Math.max(5, scaled(100))

const fixture = (name: string): string => join(import.meta.dirname, 'fixtures', name)
const scene = (n: number): string => `scene-${n % SCENES}`

async function fill(world: World): Promise<string[]> {
  const yesterday = new Date(Date.now() - 86_400_000)
  for (const folder of ['global', ...Array.from({ length: SCENES }, (_, n) => scene(n))]) {
    for (let n = 0; n < MEMORIES_PER_FOLDER; n++) {
      const text = `---\ndescription: Note ${n}\n---\n${`A rule of ${folder}. 一条规则。`.repeat(15)}`
      utimesSync(world.site.write(`dsh/toolroom/memories/${folder}/note-${n}.md`, text), yesterday, yesterday)
    }
  }
  await world.call('budget.set', { tokens: 'unlimited' })
  const args = [fixture('many-tools-server.mjs'), String(TOOLS_PER_SERVER)]
  for (const name of SERVERS)
    await world.call('mcp.save', { name, transport: 'stdio', command: process.execPath, args })
  for (let n = 0; n < SCENES; n++) await world.call('scene.save', { name: scene(n), mcp: SERVERS })
  const sessions: string[] = []
  for (let n = 0; n < CONVERSATIONS; n++) sessions.push(await world.conversation(scene(n)))
  return sessions
}

async function measure(version: HostVersion): Promise<void> {
  const world = await new World(version).create()
  const file = world.site.write('steps.jsonl', '')
  addClock(world, 'step-clock', { file })

  const byListener = new Map<string, number[]>()
  /** Takes a turn of one step, in which Toolroom must have `added` so many messages. */
  async function step(session: string, added: number): Promise<number> {
    await world.say(session)
    world.model.requests.length = 0
    const sample = JSON.parse(readFileSync(file, 'utf8').trimEnd().split('\n').at(-1)!)
    assert.equal(sample.added, added)
    const times = Object.entries<number>(sample.times)
    for (const [listener, ms] of times) byListener.set(listener, [...(byListener.get(listener) ?? []), ms])
    return times.reduce((sum, [, ms]) => sum + ms, 0)
  }

  try {
    await world.boot()
    const sessions = await fill(world)
    for (const session of sessions) {
      const request = await world.say(session)
      assert.equal(request.tools.filter((name) => name.startsWith('mcp__')).length, SERVERS.length * TOOLS_PER_SERVER)
      assert.equal(ourMessages(request, 'memory').at(-1)!.match(/^## /gm)!.length, 2 * MEMORIES_PER_FOLDER)
    }
    // A conversation's first message is a change to the store, which the others notice at their next step.
    for (const session of sessions) await step(session, 0)
    byListener.clear()
    const steps: number[] = []
    for (let run = 0; run < 2 * RUNS; run++) steps.push(await step(sessions[run % CONVERSATIONS]!, 0))
    report({ what: `An unchanged step (DSH ${version})`, value: median(steps), unit: 'ms', atMost: 1 })
    for (const [listener, times] of byListener) report({ what: `… in ${listener}`, value: median(times), unit: 'ms' })

    const [entries, firstSteps]: number[][] = [[], []]
    for (let run = 0; run < RUNS; run++) {
      const [at, round] = [run % CONVERSATIONS, Math.floor(run / CONVERSATIONS)]
      const session = sessions[at]!
      entries!.push(
        await timed(1, () => world.call('scene.enter', { name: scene(at + round + 1), layer: { session } })),
      )
      firstSteps!.push(await step(session, 1))
    }
    report({ what: `Entering a scene, over HTTP (DSH ${version})`, value: median(entries!), unit: 'ms', atMost: 10 })
    report({
      what: '… a request that does nothing',
      value: await timed(RUNS, () => world.call('settings.get')),
      unit: 'ms',
    })
    report({ what: '… the first step after entering', value: median(firstSteps!), unit: 'ms' })
  } finally {
    await world.destroy()
  }
}

for (const version of [OLD_HOST, NEW_HOST]) {
  if (version.startsWith(process.env.TOOLROOM_HOST ?? '')) await measure(version)
}
