// What the plugin adds to a host that is not using it for anything: boot time, memory, idle work and page weight.
//
// A bare host and one with the plugin are booted in turn, so that drift in the machine hits both alike. Boot is the
// time from the spawn to the printed URL, and the figure is the median of the paired differences. Memory is the
// resident set after one turn and a rest, and idle work is the whole process's CPU time over a minute. Two hosts that
// did the same can differ by 35 MB, so these two compare the means of 12 hosts of each kind. Linux only.
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { gzipSync } from 'node:zlib'
import { type HostVersion, NEW_HOST, OLD_HOST } from '../support/site.ts'
import { World } from '../support/world.ts'
import { median, report, scaled } from './support.ts'

const IDLE_MS = scaled(60_000)
/** One boot differs from the next by about as much as the plugin adds. */
const BOOTS = scaled(61)
const HOSTS_OF_EACH_KIND = scaled(12)

function residentMb({ process: { pid } }: World): number {
  return Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))![1]) / 1024
}

/** The part of the addon's file that the system has mapped in. */
function addonMb({ process: { pid } }: World): number {
  const mappings = readFileSync(`/proc/${pid}/smaps`, 'utf8').matchAll(/\/toolroom\.[\w-]+\.node\n[^]*?^Rss:\s+(\d+)/gm)
  return [...mappings].reduce((sum, [, kilobytes]) => sum + Number(kilobytes) / 1024, 0)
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

async function measureBoot(host: HostVersion): Promise<void> {
  const [bare, ours] = [await new World(host).create({ bare: true }), await new World(host).create()]
  for (const world of [bare, ours]) await bootMs(world)
  const runs: { bare: number; ours: number }[] = []
  for (let run = 0; run < BOOTS; run++) runs.push({ bare: await bootMs(bare), ours: await bootMs(ours) })
  report({ what: `Boot of the bare host, ${host}`, value: median(runs.map((run) => run.bare)), unit: 'ms' })
  const added = median(runs.map((run) => run.ours - run.bare))
  report({ what: `Boot time added, ${host}`, value: added, unit: 'ms', atMost: 50 })
  await Promise.all([bare.destroy(), ours.destroy()])
}

async function afterOneTurn(host: HostVersion, bare: boolean): Promise<World> {
  const world = await new World(host).create({ bare })
  await world.boot()
  await world.say(await world.conversation())
  return world
}

function mean(worlds: World[], measure: (world: World) => number): number {
  return worlds.reduce((sum, world) => sum + measure(world), 0) / worlds.length
}

for (const host of [OLD_HOST, NEW_HOST]) await measureBoot(host)

const groups = [OLD_HOST, NEW_HOST].map((host) => ({ host, bare: [] as World[], ours: [] as World[] }))
for (const { host, bare, ours } of groups) {
  for (let count = 0; count < HOSTS_OF_EACH_KIND; count++) {
    const pair = await Promise.all([afterOneTurn(host, true), afterOneTurn(host, false)])
    bare.push(pair[0])
    ours.push(pair[1])
  }
}
const worlds = groups.flatMap(({ bare, ours }) => [...bare, ...ours])
// V8 hands back what the boot used within about half a minute.
await sleep(scaled(45_000))
const before = new Map(worlds.map((world) => [world, cpuMs(world)]))
await sleep(IDLE_MS)
const used = new Map(worlds.map((world) => [world, cpuMs(world) - before.get(world)!]))
const idle = (world: World): number => (used.get(world)! / IDLE_MS) * 100
for (const { host, bare, ours } of groups) {
  const added = (measure: (world: World) => number): number => mean(ours, measure) - mean(bare, measure)
  const spread = Math.max(...bare.map(residentMb)) - Math.min(...bare.map(residentMb))
  report({ what: `Memory of the bare host, ${host}`, value: mean(bare, residentMb), unit: 'MB' })
  report({ what: '… from the smallest to the largest', value: spread, unit: 'MB' })
  report({ what: `Memory added, ${host}`, value: added(residentMb), unit: 'MB', atMost: 25 })
  report({ what: "… of which the addon's mapped file", value: added(addonMb), unit: 'MB' })
  report({ what: `Idle CPU of the bare host, ${host}`, value: mean(bare, idle), unit: '% of a core' })
  report({ what: `Idle CPU added, ${host}`, value: added(idle), unit: '% of a core', atMost: 0.1 })
}

const bundle = readFileSync(join(groups[0]!.ours[0]!.site.packageDir(), 'dist/client.js'))
report({ what: 'Browser bundle', value: bundle.length / 1024, unit: 'KiB' })
report({ what: 'Browser bundle, gzipped', value: gzipSync(bundle).length / 1024, unit: 'KiB' })
await Promise.all(worlds.map((world) => world.destroy()))
