// What the benchmarks share. Each is a script that prints its figures through `report`.
import { appendFileSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import type { World } from '../support/world.ts'

/** `BENCH_SCALE=0.01` shrinks every corpus, to check a benchmark itself. Its figures then mean nothing. */
export function scaled(size: number): number {
  return Math.max(1, Math.round(size * Number(process.env.BENCH_SCALE ?? 1)))
}

export function median(values: number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1]!
}

/** The median time of `work` in milliseconds. */
export async function timed(runs: number, work: (run: number) => unknown): Promise<number> {
  const times: number[] = []
  for (let run = 0; run < runs; run++) {
    const start = performance.now()
    await work(run)
    times.push(performance.now() - start)
  }
  return median(times)
}

export interface Figure {
  what: string
  value: number
  unit: string
  atMost?: number
  atLeast?: number
}

export function report({ what, value, unit, atMost, atLeast }: Figure): void {
  const target = atMost !== undefined ? `≤ ${atMost} ${unit}` : atLeast !== undefined ? `≥ ${atLeast} ${unit}` : ''
  const holds = value <= (atMost ?? Infinity) && value >= (atLeast ?? -Infinity)
  const row = `| ${what} | ${Number(value.toPrecision(3))} ${unit} | ${target} | ${target && (holds ? 'holds' : 'MISS')} |`
  console.log(row)
  if (process.env.BENCH_TABLE) appendFileSync(process.env.BENCH_TABLE, `${row}\n`)
}

/** Loads a plugin of `fixtures/` that takes times inside the host. */
export function addClock({ site }: World, name: string, config: object = {}): void {
  // Without a package of its own, the newer host would take it for part of the nearest one.
  site.write('clock/package.json', JSON.stringify({ name: 'clock', version: '1.0.0' }))
  const source = readFileSync(join(import.meta.dirname, 'fixtures', `${name}.mjs`), 'utf8')
  const row = { id: name, name: site.writePlugin(`clock/${name}.mjs`, source), config }
  appendFileSync(join(site.root, 'offline.patch.yml'), `- ${JSON.stringify({ insert: [row] })}\n`)
}

/** The time of a call, and the longest stall during it. It needs the clock `stall-meter`. */
export async function withStall({ host }: World, call: () => Promise<unknown>): Promise<{ ms: number; stall: number }> {
  const stall = async (): Promise<number> => Number(await (await fetch(`${host.origin}/stall`)).text())
  await stall()
  await sleep(5)
  const ms = await timed(1, call)
  await sleep(5)
  return { ms, stall: await stall() }
}
