// Takes the README's pictures in the real host, and draws the icon:  node scripts/screenshots.ts [--all]
//
// It uses the plugin that `npm run e2e` last installed. `--all` instead saves every tab, in both themes and both
// languages, under `.work/shots/` for review.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { App } from '../tests/support/browser.ts'
import { OLD_HOST } from '../tests/support/site.ts'
import { World } from '../tests/support/world.ts'
import { addSamples } from './demo/samples.ts'
import { root } from './lib/run.mjs'

const SETTINGS = { x: 240, y: 24, width: 800, height: 420 }

function save(app: App, name: string, clip: typeof SETTINGS): Promise<unknown> {
  return app.page.screenshot({ path: join(root, 'docs/images', `${name}.png`), clip, animations: 'disabled' })
}

async function forReadme(app: App): Promise<void> {
  const page = await app.open()
  await page.locator('.tr-chip').click()
  await page.getByRole('menuitemradio', { name: 'coding' }).click()
  await page.locator('.tr-toast:popover-open').waitFor()
  await page.locator('.tr-toast:popover-open').waitFor({ state: 'detached' })
  await app.composer.click()
  await page.keyboard.type('/tools')
  await page.getByRole('option', { name: 'Memories' }).waitFor()
  const [menu, card] = await Promise.all(
    ['[role=listbox]', '[data-composer-card]'].map((css) => page.locator(css).boundingBox()),
  )
  await save(app, 'menu', {
    x: card!.x - 16,
    y: menu!.y - 16,
    width: card!.width + 32,
    height: card!.y + card!.height - menu!.y + 32,
  })

  await app.openPanel('Overview')
  await app.panel.locator('.tr-loading').first().waitFor({ state: 'detached' })
  await save(app, 'overview', { ...SETTINGS, height: 560 })
  await app.openPanel('Scenes')
  await app.panel.getByText('writing').first().waitFor()
  await save(app, 'scenes', SETTINGS)

  await app.open({ language: 'zh', theme: 'dark' })
  await app.openPanel()
  await app.panel.locator('.tr-loading').first().waitFor({ state: 'detached' })
  await save(app, 'overview-zh', { ...SETTINGS, height: 560 })

  await page.setContent(readFileSync(join(root, 'docs/images/icon.svg'), 'utf8'))
  await page.locator('svg').screenshot({ path: join(root, 'icon.png'), omitBackground: true })
}

async function everyTab(app: App): Promise<void> {
  for (const language of ['en', 'zh'] as const) {
    await app.open({ language })
    const tabs = (await app.openPanel()).getByRole('tab')
    await tabs.first().waitFor()
    for (const [index, tab] of (await tabs.all()).entries()) {
      await tab.click()
      await app.panel.locator('.tr-loading').first().waitFor({ state: 'detached' })
      for (const theme of ['light', 'dark'] as const) {
        await app.setTheme(theme)
        await app.shoot(`tab-${index}-${language}-${theme}`)
      }
    }
    // The Host tab is taller than any window once it is unfolded, so it is also taken as a page.
    await app.closePanel()
    await app.page.setViewportSize({ width: 1000, height: 6000 })
    await app.page.locator('.tr-sidebar-button').click()
    await app.unfoldAll()
    await app.shoot(`page-${language}`)
  }
}

const world = await new World(OLD_HOST).create()
const app = new App(world)
try {
  await world.boot()
  await addSamples(world.site, world.process.url)
  await (process.argv.includes('--all') ? everyTab(app) : forReadme(app))
} finally {
  await app.browser?.close()
  await world.destroy()
}
