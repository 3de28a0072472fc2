import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, test } from 'node:test'
import { addBundle, useApp, withWorkspaceDouble } from '../support/browser.ts'
import { serveBundles, writeBundle } from '../support/plugins.ts'
import { NEW_HOST, OLD_HOST } from '../support/site.ts'
import { eventually } from '../support/wait.ts'
import { onHosts } from '../support/world.ts'

const MANIFEST = 'dsh/profiles/web/package.json'
const manifestOf = ({ site }) => JSON.parse(readFileSync(join(site.root, MANIFEST), 'utf8'))

async function prepare(world) {
  const { site } = world
  withWorkspaceDouble(world)
  addBundle(world, writeBundle(site, 'clock', `export const apply = (ctx) => void ctx.provide('clockTime', {})`))
  const alarm = site.writePlugin('alarm.mjs', `export const inject = ['clockTime']\nexport function apply() {}`)
  site.write('dsh/cordis.patch.yml', `- insert: [{ id: alarm, name: ${JSON.stringify(alarm)} }]\n`)
  writeBundle(site, 'fine', 'export function apply() {}')

  // Installed, but not among the profile's bundles.
  addBundle(world, writeBundle(site, 'spare', 'export function apply() {}'))
  const manifest = manifestOf(world)
  manifest.dsh.profile.bundles.pop()
  site.write(MANIFEST, JSON.stringify(manifest))
  await serveBundles(site)
}

onHosts('the Plugins tab', { prepare }, (world) => {
  const app = useApp(world)
  const button = (name, within = app.panel) => within.getByRole('button', { name })
  const row = (name) => app.panel.getByRole('listitem').filter({ has: app.page.locator('strong', { hasText: name }) })
  const shows = (name, state) => row(name).getByText(state, { exact: true }).waitFor()
  const press = (key) => app.page.keyboard.press(key)

  afterEach(() => assert.deepEqual(app.errors.splice(0), []))

  test("plugins are grouped by origin, and DSH's own have no switch", async () => {
    await app.openPanel('DSH plugins')
    await app.panel.getByRole('list', { name: 'Installed' }).getByRole('switch', { name: 'clock' }).waitFor()
    await app.panel.getByRole('list', { name: 'Added in cordis.patch.yml' }).getByRole('switch').waitFor()
    await app.shoot(`plugins-${world.version}`)
    await app.panel.getByLabel('Filter plugins').fill('dsh-tools')
    const builtIn = app.panel.getByRole('list', { name: 'Built in' })
    await builtIn.getByText('Running').first().waitFor()
    assert.equal(await builtIn.getByRole('switch').count(), 0)
    await app.panel.getByLabel('Filter plugins').fill('')
  })

  test('a switch works at once, unless the next boot would fail', async () => {
    await row('clock').getByRole('switch').click()
    await row('clock').getByRole('alert').getByText('cannot run without clock').waitFor()
    await shows('clock', 'Running')
    for (const name of ['alarm.mjs', 'clock']) {
      await row(name).getByRole('switch').click()
      await shows(name, 'Off')
    }
    await row('clock').getByRole('switch').click()
    await shows('clock', 'Running')
  })

  if (world.version === NEW_HOST) {
    test("a bundle that is not loaded is switched on through DSH's plugin manager", async () => {
      await shows('spare', 'Off')
      await row('spare').getByRole('switch').click()
      await shows('spare', 'Running')
      assert.ok(manifestOf(world).dsh.profile.bundles.includes('spare'))
    })
  }

  test('a draft outlives Escape, which closes only the dialog, and an install can be cancelled', async () => {
    await button('Add a plugin').click()
    await app.dialog.getByLabel('Package name').fill('stalled')
    await press('Escape')
    await press('Enter')
    await button('Install', app.dialog).click()
    await app.dialog.getByText('Installing stalled…').waitFor()
    await app.shoot('plugin-add')
    await button('Cancel', app.dialog).click()
    await app.dialog.getByRole('progressbar').waitFor({ state: 'detached' })
    await eventually(async () =>
      assert.match((await world.call('log.list')).items.join('\n'), /plugin\.add by panel: job\.cancelled/),
    )
    assert.equal(manifestOf(world).dependencies.stalled, undefined)
  })

  test('an install that fails after its dialog was closed still says so', async () => {
    const closed = Promise.withResolvers()
    await app.page.route('**/dsh-toolroom/api', (route) => closed.promise.then(() => route.fallback()))
    await app.dialog.getByLabel('Package name').fill('absent')
    await press('Enter')
    await app.dialog.getByRole('progressbar').waitFor()
    await press('Escape')
    await app.dialog.waitFor({ state: 'detached' })
    closed.resolve()
    await app.page.locator('.tr-toast[role=alert]').getByText('absent').waitFor()
  })

  test('a plugin is added by its name', async () => {
    await button('Add a plugin').click()
    await app.dialog.getByLabel('Package name').fill('fine')
    await press('Enter')
    await app.dialog.waitFor({ state: 'detached' })
    await shows('fine', world.version === OLD_HOST ? 'Needs a restart' : 'Running')
  })
})
