// What 3,000 pinned conversations add to the large home, when a memory is written after every tenth pin.
//
// Disk is the database once the host has stopped. Memory is the host's resident set after a restart and a turn in a
// pinned conversation, a scene's rename and the list of layers, beside the same before the pins. It needs Linux.
import { readFileSync, statSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { Home, range } from './operations/home.ts'
import { report, timed } from './support.ts'

const home = await new Home(1).start()
const { world } = home

async function sizes(prepare: (session: string) => unknown): Promise<{ disk: number; memory: number; rename: number }> {
  let disk = 0
  await world.restart(() => (disk = statSync(home.path('dsh/toolroom/state.db')).size / 1e6))
  const session = await world.conversation()
  await prepare(session)
  await world.say(session)
  const pair = ['scene-1', 'renamed']
  const rename = await timed(4, (run) => world.call('scene.rename', { name: pair[run % 2]!, to: pair[1 - (run % 2)]! }))
  await world.call('layer.list', {})
  // The host collects its garbage once it has been idle for a while.
  await sleep(45_000)
  const memory = Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${world.process.pid}/status`, 'utf8'))![1]) / 1000
  return { disk, memory, rename }
}

try {
  const pin = (session: string): Promise<unknown> => world.call('layer.pin', { layer: { session }, pinned: true })
  const before = await sizes(() => {})
  for (const n of range(home.count(3000))) {
    await pin(`session-${n}`)
    if (n % 10 === 0) await world.call('memory.save', { scene: 'global', name: `later-${n}`, body: 'A fact.' })
  }
  const after = await sizes(pin)
  report({ what: '3,000 pins, on disk', value: after.disk - before.disk, unit: 'MB', atMost: 10 })
  report({ what: '3,000 pins, in memory', value: after.memory - before.memory, unit: 'MB', atMost: 30 })
  report({ what: "… a scene's rename among them", value: after.rename, unit: 'ms' })
} finally {
  await world.destroy()
}
