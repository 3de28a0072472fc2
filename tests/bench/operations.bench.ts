// Every operation of the table over HTTP, the everyday commands, each model tool, each tab's first paint and a first
// turn, on the large home of `operations/home.ts` and on a tenth of it, in DSH 0.1 with one live conversation.
//
// What a click waits for is the median of three calls, and bulk work is done once. A stall is the longest delay of the
// host's event loop during a call, and the least of its runs: the host's own garbage collection falls on any. A model
// tool is timed by the host's log, with its card answered at once. A command includes the start of Node. Growth is
// counted from 10 ms, below which a time is mostly noise. All rows go to `.work/operations.tsv`, and
// `BENCH_ONLY=<regular expression>` picks some.
import assert from 'node:assert/strict'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { root } from '../../scripts/lib/run.mjs'
import { Home } from './operations/home.ts'
import * as timing from './operations/timing.ts'
import { faults, type Time, type Times } from './operations/timing.ts'
import { report } from './support.ts'

const SHOWN = 5

async function measure(part: number): Promise<Times> {
  const [home, times] = [new Home(part), new Map() as Times]
  try {
    await home.start()
    for (const step of [
      timing.timeTurns,
      timing.timeCommands,
      timing.timeTabs,
      timing.timeModelTools,
      timing.timeWrites,
    ])
      await step(home, times)
    await home.world.restart()
    home.session = await home.world.conversation()
    await home.world.say(home.session)
    await timing.timeOperations(home, times)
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
const [few, many] = [large.get('a write with few live conversations'), large.get('a write with many')]
// They should be the same, and a fifth is allowed for noise.
if (few && many) report({ what: 'A write with many, against few', value: many.ms / few.ms, unit: 'times', atMost: 1.2 })
assert.deepEqual(faults, [])
