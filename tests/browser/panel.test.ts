import assert from 'node:assert/strict'
import { afterEach, test } from 'node:test'
import { addSamples } from '../../scripts/demo/samples.ts'
import { addBundle, useApp } from '../support/browser.ts'
import { serveBundles, writeBundle } from '../support/plugins.ts'
import { OLD_HOST } from '../support/site.ts'
import { onHosts } from '../support/world.ts'

async function prepare(world) {
  addBundle(world, writeBundle(world.site, 'clock', 'export function apply() {}'))
  await serveBundles(world.site)
}

onHosts('the panel as a whole', { hosts: [OLD_HOST], prepare }, (world) => {
  const app = useApp(world)
  const button = (name, within = app.panel) => within.getByRole('button', { name })
  const item = (text) => app.panel.getByRole('listitem').filter({ hasText: text })
  const press = (key) => app.page.keyboard.press(key)

  afterEach(() => assert.deepEqual(app.errors.splice(0), []))

  test('the arrow keys reach all ten tabs, and axe finds nothing serious on any, in either theme', async () => {
    await addSamples(world.site, world.process.url)
    await app.openPanel('Scenes')
    const names = []
    for (let tab = 0; tab < 10; tab++) {
      const name = await app.panel.getByRole('tab', { selected: true }).textContent()
      names.push(name)
      await app.unfoldAll()
      for (const colorScheme of ['dark', 'light']) {
        await app.setTheme(colorScheme)
        assert.deepEqual(await app.accessibilityFaults('.tr-panel'), [], `${name}, ${colorScheme}`)
      }
      await app.panel.getByRole('tab', { selected: true }).press('ArrowRight')
    }
    assert.equal(names.join(' '), 'Scenes MCP Skills Subagents Prompts Memories Sessions CLI Plugins Host')
  })

  test('one search box finds things in every domain and leads to them', async () => {
    await app.panel.getByLabel('Search everything').fill('review')
    await app.panel.getByRole('list', { name: 'Skills' }).getByText('review-diff').waitFor()
    await app.shoot('search')
    await button(/^reviewer/).click()
    await app.panel.getByRole('tab', { name: 'Subagents', selected: true }).waitFor()
    await app.panel.getByLabel('Search everything').fill('British')
    await button(/^voice/).waitFor()
    await press('Escape')
    await app.panel.getByRole('tablist').waitFor()
  })

  test('a plugin is switched, a draft outlives Escape, and long work can be cancelled', async () => {
    await app.openPanel('Plugins')
    await app.panel.getByRole('switch', { name: 'clock' }).click()
    await item('clock').getByText('Off', { exact: true }).waitFor()
    await button('Add a plugin').click()
    await app.dialog.getByLabel('Package name').fill('stalled')
    await press('Escape')
    await button('Add a plugin').click()
    await button('Install', app.dialog).click()
    await app.dialog.getByText('Installing stalled…').waitFor()
    await app.shoot('plugin-add')
    await button('Cancel', app.dialog).first().click()
    await app.dialog.getByRole('progressbar').waitFor({ state: 'detached' })
    assert.match((await world.call('log.list')).items[0], /plugin\.add by panel: job\.cancelled/)
    await press('Escape')
  })

  test('the Host tab shows versions, checks and the log, and switches the chip off', async () => {
    await app.openPanel('Host')
    await app.panel.getByText(OLD_HOST).waitFor()
    await app.unfoldAll()
    await item('Full-page panel').getByText('Adapted').waitFor()
    await item('state.db is sound').waitFor()
    await app.panel.getByText('plugin.switch by panel: ok').waitFor()
    await app.panel.getByRole('switch', { name: 'Skill list' }).click()
    await button(/What the model is told.*1 off/).waitFor()
    await app.panel.getByRole('switch', { name: 'Scene button' }).click()
    await app.page.locator('.tr-chip').waitFor({ state: 'detached' })
    await world.call('chat.set', { chip: true })
    await button('Diagnostics report').click()
    const [download] = await Promise.all([app.page.waitForEvent('download'), button('Download', app.dialog).click()])
    assert.equal(download.suggestedFilename(), 'toolroom-diagnostics.md')
  })

  test('the token is set, changed, switched off and deleted', async () => {
    async function step(name, fields, state) {
      await button(name).click()
      for (const [label, text] of Object.entries(fields)) await app.dialog.getByLabel(label).fill(text)
      await button('Confirm', app.dialog).click()
      await app.dialog.waitFor({ state: 'detached' })
      await button(`Access token ${state}`).waitFor()
    }
    await step('Set a token', { 'New token': 'first token' }, 'On')
    await step('Change the token', { 'Current token': 'first token', 'New token': 'second token' }, 'On')
    await button('Switch off').click()
    await app.dialog.getByLabel('Current token').fill('first token')
    await press('Enter')
    await app.dialog.getByText('That is not the access token.').waitFor()
    await press('Escape')
    await step('Switch off', { 'Current token': 'second token' }, 'Off')
    await step('Delete the token', { 'Current token': 'second token' }, 'Not set')
  })

  test('a render error stays inside its tab', async () => {
    const garble = (route) =>
      route.request().postDataJSON().op === 'plugin.list'
        ? route.fulfill({ json: { ok: true, value: {} } })
        : route.fallback()
    await app.page.route('**/dsh-toolroom/api', garble)
    await app.openPanel('Plugins')
    await app.panel.getByRole('tabpanel').getByText('This part could not be drawn').waitFor()
    await app.page.unroute('**/dsh-toolroom/api')
    await button('Try again').click()
    await item('clock').waitFor()
    assert.match(app.errors.splice(0).join(), /TypeError/)
    await app.closePanel()
  })

  test('a change from the CLI reaches five open tabs, and redraws nothing that it did not change', async () => {
    const pages = [app.page]
    while (pages.length < 5) pages.push(await app.openAnotherTab())
    const rows = []
    for (const page of pages) {
      await page.getByLabel('Tools', { exact: true }).click()
      await page.getByRole('tab', { name: 'Scenes' }).click()
      rows.push(await page.locator('.tr-row', { hasText: 'coding' }).first().elementHandle())
    }
    await world.site.toolroom('call', 'scene.save', '{"name": "from-the-cli"}')
    for (const page of pages) await page.locator('.tr-row', { hasText: 'from-the-cli' }).waitFor()
    for (const row of rows) assert.ok(await row.evaluate((element) => element.isConnected))
  })
})
