// What the plugin adds to a host that is not using it for anything: boot time, memory, idle work and page weight.
//
// A bare host and one with the plugin are booted in turn, so that drift in the machine hits both alike. Boot is the
// time from the spawn to the printed URL, and the figure is the median of the paired differences. Memory is the
// resident set after one turn and a rest. Idle work is the whole process's CPU time over a minute. Linux only.
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { gzipSync } from 'node:zlib'
import { NEW_HOST, OLD_HOST } from '../support/site.ts'
import { World } from '../support/world.ts'
import { median, report, scaled } from './support.ts'

const IDLE_MS = scaled(60_000)

function residentMb({ process: { pid } }: World): number {
  return Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))![1]) / 1024
}

function cpuMs({ process: { pid } }: World): number {
  const ofThread = (id: string): number => parseInt(readFileSync(`/proc/${pid}/task/${id}/schedstat`, 'utf8')) / 1e6
  return readdirSync(`/proc/${pid}/task`).reduce((sum, id) => sum + ofThread(id), 0)
}

async function bootMs({ site }: World): Promise<number> {
  const start = performance.now()
  const host = await site.boot()
  const took = performance.now() - start
  await host.stop()
  return took
}

const pairs: { host: string; bare: World; ours: World }[] = []
for (const host of [OLD_HOST, NEW_HOST]) {
  const [bare, ours] = [await new World(host).create({ bare: true }), await new World(host).create()]
  pairs.push({ host, bare, ours })
  for (const world of [bare, ours]) await bootMs(world)
  const runs: { bare: number; ours: number }[] = []
  for (let run = 0; run < scaled(15); run++) runs.push({ bare: await bootMs(bare), ours: await bootMs(ours) })
  report({ what: `Boot of the bare host, ${host}`, value: median(runs.map((run) => run.bare)), unit: 'ms' })
  report({
    what: `Boot time added, ${host}`,
    value: median(runs.map((run) => run.ours - run.bare)),
    unit: 'ms',
    atMost: 50,
  })
}

const worlds = pairs.flatMap(({ bare, ours }) => [bare, ours])
for (const world of worlds) {
  await world.boot()
  await world.say(await world.conversation())
}
// V8 hands back what the boot used within about half a minute.
await sleep(scaled(45_000))
const before = new Map(worlds.map((world) => [world, cpuMs(world)]))
await sleep(IDLE_MS)
const idle = (world: World): number => ((cpuMs(world) - before.get(world)!) / IDLE_MS) * 100
for (const { host, bare, ours } of pairs) {
  report({ what: `Memory of the bare host, ${host}`, value: residentMb(bare), unit: 'MB' })
  report({ what: `Memory added, ${host}`, value: residentMb(ours) - residentMb(bare), unit: 'MB', atMost: 25 })
  report({ what: `Idle CPU of the bare host, ${host}`, value: idle(bare), unit: '% of a core' })
  report({ what: `Idle CPU added, ${host}`, value: idle(ours) - idle(bare), unit: '% of a core', atMost: 0.1 })
}

const bundle = readFileSync(join(pairs[0]!.ours.site.packageDir(), 'dist/client.js'))
report({ what: 'Browser bundle', value: bundle.length / 1024, unit: 'KiB' })
report({ what: 'Browser bundle, gzipped', value: gzipSync(bundle).length / 1024, unit: 'KiB' })
await Promise.all(worlds.map((world) => world.destroy()))
