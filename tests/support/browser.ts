// The host's page in a real browser.
import { cpSync, readFileSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { after, before } from 'node:test'
import type { AxeResults } from '../../.hosts/tools/node_modules/axe-core'
import type * as Playwright from '../../.hosts/tools/node_modules/playwright-core'
import { findBrowser } from '../../scripts/lib/browser.mjs'
import { toolsDir } from '../../scripts/lib/hosts.mjs'
import { NEW_HOST, OLD_HOST } from './site.ts'
import { PATIENCE_MS } from './wait.ts'
import type { World } from './world.ts'

const fromTools = createRequire(join(toolsDir, 'package.json'))
const { chromium } = fromTools('playwright-core') as typeof Playwright

export interface PageOptions {
  language?: 'en' | 'zh'
  theme?: 'light' | 'dark'
}

export class App {
  browser!: Playwright.Browser
  page!: Playwright.Page
  /** Console errors and uncaught exceptions of every page so far. */
  readonly errors: string[] = []
  readonly #world: World

  constructor(world: World) {
    this.#world = world
  }

  /** Opens the host's page on a blank conversation in the workspace. It becomes `page`. */
  async open({ language = 'en', theme = 'light' }: PageOptions = {}): Promise<Playwright.Page> {
    const args = ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update']
    this.browser ??= await chromium.launch({ executablePath: findBrowser(), args })
    const locale = language === 'zh' ? 'zh-CN' : 'en-US'
    const context = await this.browser.newContext({
      locale,
      colorScheme: theme,
      viewport: { width: 1280, height: 800 },
    })
    context.setDefaultTimeout(PATIENCE_MS)
    // Where there is only loopback, the browser calls itself offline and the page would never connect.
    await context.addInitScript(() => Object.defineProperty(navigator, 'onLine', { get: () => true }))
    await context.addInitScript(`globalThis.clicks = 0
      addEventListener('pointerdown', ({ target }) => (clicks += !/^(Continue|继续)$/.test(target.textContent)), true)`)
    if (this.#world.version === OLD_HOST)
      await this.#world.host.rpc('workspace.create', { path: this.#world.site.workspace })
    return this.#load(context)
  }

  /** Opens the page again beside `page`, with the same storage and the same six connections. It becomes `page`. */
  openAnotherTab(): Promise<Playwright.Page> {
    return this.#load(this.page.context())
  }

  async #load(context: Playwright.BrowserContext): Promise<Playwright.Page> {
    const page = (this.page = await context.newPage())
    page.on('pageerror', (error) => this.errors.push(String(error)))
    page.on('console', (message) => message.type() === 'error' && this.errors.push(message.text()))
    const notice = page.getByRole('dialog').getByRole('button', { name: /^(Continue|继续)$/ })
    await page.addLocatorHandler(notice, (button) => button.click())
    await page.goto(this.#world.process.url)
    await this.composer.waitFor()
    return page
  }

  /** How often `page` has been clicked, apart from the host's first notice. */
  clicks(): Promise<number> {
    return this.page.evaluate('clicks')
  }

  async setTheme(colorScheme: 'light' | 'dark'): Promise<void> {
    await this.page.emulateMedia({ colorScheme })
    await this.page
      .locator(colorScheme === 'dark' ? 'body[data-ds-dark-theme]' : 'body:not([data-ds-dark-theme])')
      .waitFor()
  }

  /** Opens every folded section of the panel, and waits until all of it has loaded. */
  async unfoldAll(): Promise<void> {
    const [loading, folded] = ['.tr-loading', '.tr-disclosure > [aria-expanded=false]'].map((css) =>
      this.panel.locator(css),
    )
    for (;;) {
      await loading!.first().waitFor({ state: 'detached' })
      if ((await folded!.count()) === 0) return
      await folded!.first().click()
    }
  }

  get composer(): Playwright.Locator {
    return this.page.locator('[data-composer-card] [data-phase="plain"]')
  }

  get panel(): Playwright.Locator {
    return this.page.locator('.tr-panel')
  }

  /** The top dialog of ours. */
  get dialog(): Playwright.Locator {
    return this.page.locator('dialog.tr-dialog').last()
  }

  /** Opens Settings → Tools and, if named, a tab. Changes apply to this conversation, unless `isEverywhere`. */
  async openPanel(tab?: string, { isEverywhere = false } = {}): Promise<Playwright.Locator> {
    if (!(await this.panel.isVisible())) {
      await this.page.locator('button:has([data-slot="settings.trigger"])').click()
      await this.page
        .getByRole('dialog')
        .getByRole('button', { name: /^(Tools|工具)$/ })
        .click()
      if (!isEverywhere) await this.panel.getByRole('button', { name: /^(This conversation|此对话)$/ }).click()
    }
    const isPartOfHost = tab === 'CLI tools' || tab === 'DSH plugins'
    if (tab) await this.panel.getByRole('tab', { name: isPartOfHost ? 'Host' : tab, exact: true }).click()
    if (isPartOfHost) await this.panel.getByRole('button', { name: tab, exact: true }).click()
    return this.panel
  }

  /** Picks an item of the menu beside "Changes apply to". */
  async chooseForSetUp(item: string): Promise<void> {
    await this.panel.getByRole('button', { name: 'More for this set-up' }).click()
    await this.page.getByRole('menuitem', { name: item }).click()
  }

  async closePanel(): Promise<void> {
    await this.page.keyboard.press('Escape')
    await this.panel.waitFor({ state: 'detached' })
  }

  async send(text: string): Promise<void> {
    await this.composer.click()
    await this.page.keyboard.type(text)
    await this.page.keyboard.press('Enter')
  }

  /** What axe finds serious or critical inside `selector`, one line each. */
  async accessibilityFaults(selector = '.tr-root'): Promise<string[]> {
    await this.page.evaluate(
      `globalThis.axe || (() => {${readFileSync(fromTools.resolve('axe-core/axe.min.js'), 'utf8')}})(); 0`,
    )
    const run = `axe.run(${JSON.stringify(selector)}, { resultTypes: ['violations'] })`
    const { violations } = (await this.page.evaluate(run)) as AxeResults
    return violations
      .filter(({ impact }) => impact === 'serious' || impact === 'critical')
      .flatMap(({ id, nodes }) => nodes.map(({ html }) => `${id}: ${html.slice(0, 160)}`))
  }

  /** Saves a picture under `.work/shots/` for a person to look at. */
  async shoot(name: string): Promise<void> {
    await this.page.screenshot({ path: join(import.meta.dirname, '../../.work/shots', `${name}.png`) })
  }
}

/** A suite's `prepare` for a browser on 0.2, whose PyPI build has no working workspace list. 0.1 needs nothing. */
export function withWorkspaceDouble(world: World): void {
  if (world.version === NEW_HOST) addBundle(world, join(import.meta.dirname, 'workspace-double'))
}

/** Puts the bundle in a folder into the web profile, as `dsh plugin add` would but in no time. */
export function addBundle({ site }: World, folder: string): void {
  const profile = join(site.dshHome, 'profiles', 'web')
  const read = (dir: string) => JSON.parse(readFileSync(join(dir, 'package.json'), 'utf8'))
  const [{ name }, manifest] = [read(folder), read(profile)]
  cpSync(folder, join(profile, 'node_modules', name), { recursive: true })
  manifest.dependencies[name] = `file:${folder}`
  manifest.dsh.profile.bundles.push(name)
  writeFileSync(join(profile, 'package.json'), JSON.stringify(manifest, null, 2))
}

/** Inside `onHosts`: a browser on that suite's world, open before its first test. */
export function useApp(world: World, options?: PageOptions): App {
  const app = new App(world)
  before(() => app.open(options))
  after(() => app.browser?.close())
  return app
}
