// How long a change takes to show in five open tabs of one browser, each with the panel open.
//
// The clock starts before the change is sent and stops when the last tab shows it. The CLI's figure includes the start
// of its process, which is reported beside it as the floor.
import { App } from '../support/browser.ts'
import { OLD_HOST } from '../support/site.ts'
import { World } from '../support/world.ts'
import { report, scaled, timed } from './support.ts'

const world = await new World(OLD_HOST).create()
const app = new App(world)
try {
  await world.boot()
  const pages = [await app.open()]
  await app.openPanel('Scenes')
  while (pages.length < 5) {
    pages.push(await app.openAnotherTab())
    await app.openPanel('Scenes')
  }
  const shown = (name: string): Promise<unknown> =>
    Promise.all(
      pages.map((page) =>
        page.waitForFunction((text) => document.body.textContent.includes(text), name, { polling: 20 }),
      ),
    )

  const runs = scaled(15)
  const overHttp = await timed(runs, (run) =>
    Promise.all([world.call('scene.save', { name: `http-${run}-x` }), shown(`http-${run}-x`)]),
  )
  const save = (name: string): Promise<unknown> => world.site.toolroom('call', 'scene.save', JSON.stringify({ name }))
  const fromCli = await timed(runs, (run) => Promise.all([save(`cli-${run}-x`), shown(`cli-${run}-x`)]))
  const floor = await timed(runs, () => world.site.toolroom('call', 'scene.list'))
  report({ what: 'A change over HTTP shows in five tabs', value: overHttp, unit: 'ms', atMost: 1000 })
  report({ what: 'A change from the CLI shows in five tabs', value: fromCli, unit: 'ms', atMost: 1000 })
  report({ what: 'Floor: one run of the CLI', value: floor, unit: 'ms' })
} finally {
  await app.browser?.close()
  await world.destroy()
}
