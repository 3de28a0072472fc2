// Listing 100, 1,000 and 10,000 skills of 4 KB over HTTP, beside @super_camel/dsh-skill-panel 0.2.0 in the same host.
//
// A time runs from the request to the parsed reply. Warm figures are medians of calls taken in turn with the peer's.
// A cold scan is the first list after a boot, less the time of a first list in an empty home (opening the store);
// both are medians over several boots. Its floor is opening each file and reading its first kilobyte, by `head` or by
// Node's synchronous calls, whichever is faster. A stall is the longest that the host's own timer was held up during
// one call, taken as the worst of the cold calls and of 22 warm ones. Frames are timed in a browser with no GPU that
// scrolls the tab on the full page, first a row a frame and then from end to end. In Settings any repaint pays for the
// host's blurred backdrop: scrolling within one row there, which runs none of our drawing, shows how much.
import { execFileSync } from 'node:child_process'
import { closeSync, cpSync, openSync, readdirSync, readSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { installPinned } from '../../scripts/lib/hosts.mjs'
import { root, run } from '../../scripts/lib/run.mjs'
import { App } from '../support/browser.ts'
import { OLD_HOST } from '../support/site.ts'
import { menuOf } from '../support/skills.ts'
import { World } from '../support/world.ts'
import { addClock, median, report, scaled, timed, withStall } from './support.ts'

const PEER = '@super_camel/dsh-skill-panel'
const [RUNS, BOOTS, PAGE] = [11, 3, 100]
const WORDS = 'review the garden plan and list what needs sowing pruning or mulching before the first frost '

async function createWorld(count: number): Promise<World> {
  const world = await new World(OLD_HOST).create()
  const { site } = world
  for (let index = 0; index < count; index++) {
    const head = `---\nname: skill-${index}\ndescription: Number ${index}, to ${WORDS}在霜降之前整理菜园\n---\n`
    site.write(`dsh/skills/skill-${index}/SKILL.md`, head.padEnd(4096, WORDS))
  }
  // The peer finds the host's packages only from inside the profile.
  const modules = join(site.dshHome, 'profiles/web/node_modules')
  for (const name of [PEER, 'js-yaml', 'argparse']) {
    cpSync(join(root, '.hosts/skill-panel/node_modules', name), join(modules, name), { recursive: true })
  }
  site.write('dsh/cordis.patch.yml', JSON.stringify([{ insert: [{ id: 'skill-panel', name: PEER }] }]))
  addClock(world, 'stall-meter')
  return world
}

async function readHeads(folder: string): Promise<number> {
  const buffer = Buffer.alloc(1024)
  const inNode = await timed(5, () => {
    for (const name of readdirSync(folder)) {
      const file = openSync(`${folder}/${name}/SKILL.md`, 'r')
      readSync(file, buffer)
      closeSync(file)
    }
  })
  if (process.platform === 'win32') return inNode
  const files = (): string[] => readdirSync(folder).map((name) => `${name}/SKILL.md`)
  return Math.min(
    inNode,
    await timed(5, () => execFileSync('head', ['-qc1024', ...files()], { cwd: folder, stdio: 'ignore' })),
  )
}

async function firstLists(world: World): Promise<{ ms: number; stall: number }[]> {
  const runs = []
  for (let boot = 0; boot < BOOTS; boot++) {
    await world.restart()
    await sleep(2000)
    runs.push(await withStall(world, () => world.call('skill.list', { limit: PAGE })))
  }
  return runs
}

async function inBrowser(world: World, count: number): Promise<void> {
  const app = new App(world)
  await app.open()
  const panel = await app.openPanel('Skills')
  await panel.getByRole('button', { name: 'skill-0', exact: true }).waitFor()
  // The host scans for the page's conversation meanwhile, which is not what is being timed.
  await menuOf(world, await world.conversation())
  const scroll = (tops: number[]): Promise<number[]> =>
    panel.getByRole('group', { name: 'Skills' }).evaluate(async (list, positions) => {
      const gaps: number[] = []
      for (const top of positions) {
        const start = performance.now()
        list.scrollTop = top
        await new Promise(requestAnimationFrame)
        gaps.push(performance.now() - start)
      }
      return gaps.toSorted((a, b) => a - b)
    }, tops)
  const steps = Array.from({ length: 100 }, (_, step) => step)
  const floor = median(await scroll(steps.map((step) => step % 40)))
  report({ what: `${count} skills: frame in Settings, scrolling within one row`, value: floor, unit: 'ms' })
  await app.closePanel()
  await app.page.locator('.tr-sidebar-button').click()
  await panel.getByRole('button', { name: 'skill-0', exact: true }).waitFor()
  const frames = await scroll([...steps.map((step) => step * 60), ...steps.map((step) => (step * count * 54) / 100)])
  report({ what: `${count} skills: frame while scrolling, median`, value: median(frames), unit: 'ms', atMost: 20 })
  report({
    what: `${count} skills: frame while scrolling, 95th percentile`,
    value: frames[190]!,
    unit: 'ms',
    atMost: 50,
  })
  const filtered = await timed(RUNS, async (turn) => {
    const name = `skill-${count - 1 - turn}`
    await panel.getByLabel('Filter skills').evaluate(async (field: HTMLInputElement, text) => {
      field.select()
      document.execCommand('insertText', false, text)
      const shown = (): string => document.querySelector('[aria-posinset="2"] .tr-skill-name')?.textContent ?? ''
      while (shown() !== text) await new Promise(requestAnimationFrame)
    }, name)
  })
  report({ what: `${count} skills: from typing to the filtered list`, value: filtered, unit: 'ms', atMost: 100 })
  await app.browser.close()
}

installPinned('skill-panel', 'package-lock.json', (cwd) =>
  run('npm', ['ci', '--legacy-peer-deps', '--ignore-scripts', '--loglevel=error'], { cwd }),
)

const empty = await createWorld(0)
const opening = median((await firstLists(empty)).map(({ ms }) => ms))
await empty.destroy()
report({ what: 'No skills: first list after a boot', value: opening, unit: 'ms' })

for (const size of [100, 1000, 10_000]) {
  const count = Math.max(RUNS + 1, scaled(size))
  const world = await createWorld(count)
  const figure = (
    what: string,
    value: number,
    unit: string,
    target: { atMost?: number; atLeast?: number } = {},
  ): void => report({ what: `${count} skills: ${what}`, value, unit, ...(size === 10_000 && target) })

  const cold = await firstLists(world)
  const floor = await readHeads(join(world.site.dshHome, 'skills'))
  const first = median(cold.map(({ ms }) => ms))
  figure('reading the head of each file', floor, 'ms')
  figure('first list after a boot', first, 'ms')
  figure('cold scan, against reading the heads', (first - opening) / floor, '×', { atMost: 3 })

  const sessionId = await world.conversation()
  const calls = {
    peer: async (): Promise<unknown> => (await world.host.post('/skill-panel/globalList', { sessionId })).json(),
    page: () => world.call('skill.list', { limit: PAGE }),
    whole: () => world.call('skill.list', {}),
  }
  // Before the peer's first call, as collecting its garbage would stall the host during ours.
  await sleep(2000)
  const alone = []
  for (let round = 0; round < RUNS; round++)
    alone.push(await withStall(world, calls.page), await withStall(world, calls.whole))
  const [theirs, ours] = [JSON.stringify(await calls.peer()), await calls.whole()]
  if (!theirs.includes(`"skill-${count - 1}"`) || ours.items.length !== count) throw new Error('a list is incomplete')
  const rounds = []
  for (let round = 0; round < RUNS; round++) {
    rounds.push({
      peer: await withStall(world, calls.peer),
      page: await withStall(world, calls.page),
      whole: await withStall(world, calls.whole),
    })
  }
  const [peer, page, whole] = [rounds.map((r) => r.peer), rounds.map((r) => r.page), rounds.map((r) => r.whole)]
  const ms = (runs: typeof cold): number => median(runs.map((one) => one.ms))
  const stall = (runs: typeof cold): number => Math.max(...runs.map((one) => one.stall))
  figure("the peer's list", ms(peer), 'ms')
  figure('first page', ms(page), 'ms')
  figure('whole list', ms(whole), 'ms')
  figure('first page, faster than the peer', ms(peer) / ms(page), '×', { atLeast: 20 })
  figure('whole list, faster than the peer', ms(peer) / ms(whole), '×', { atLeast: 3 })
  figure("the peer's longest stall", stall(peer), 'ms')
  figure('longest stall', stall([...cold, ...alone]), 'ms', { atMost: 20 })
  if (size === 10_000) await inBrowser(world, count)
  await world.destroy()
}
