// What the benchmarks share. Each is a script that prints its figures through `report`.
import { appendFileSync } from 'node:fs'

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
