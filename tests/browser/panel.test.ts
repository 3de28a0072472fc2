import assert from 'node:assert/strict'
import { afterEach, test } from 'node:test'
import { addSamples } from '../../scripts/demo/samples.ts'
import { useApp } from '../support/browser.ts'
import { OLD_HOST } from '../support/site.ts'
import { onHosts, toolCall } from '../support/world.ts'

onHosts('the panel as a whole', { hosts: [OLD_HOST] }, (world) => {
  const app = useApp(world)
  const button = (name, within = app.panel) => within.getByRole('button', { name })
  const item = (text) => app.panel.getByRole('listitem').filter({ hasText: text })
  const press = (key) => app.page.keyboard.press(key)

  afterEach(() => assert.deepEqual(app.errors.splice(0), []))

  /** Walks the tabs by keyboard, has axe look at each with everything unfolded, and returns their names. */
  async function sweep() {
    const names = []
    const selected = app.panel.getByRole('tab', { selected: true })
    for (let tab = 0; tab < 9; tab++) {
      names.push(await selected.textContent())
      await app.panel.locator('.tr-loading').first().waitFor({ state: 'detached' })
      await app.shoot(`tab-${names.at(-1)}`)
      await app.unfoldAll()
      assert.deepEqual(await app.accessibilityFaults('.tr-panel'), [], names.at(-1))
      assert.doesNotMatch(await app.panel.innerText(), /\{\w+\}|undefined/, 'a placeholder was left unfilled')
      assert.ok(await app.panel.evaluate((panel) => panel.scrollWidth <= panel.clientWidth), 'it overflows its column')
      await selected.press('ArrowRight')
      assert.equal(await app.page.evaluate('getComputedStyle(document.activeElement).outlineStyle'), 'solid')
    }
    return names.join(' ')
  }

  test('the arrow keys reach all nine tabs with a visible focus, and axe finds nothing serious on any', async () => {
    await addSamples(world.site, world.process.url)
    const long = { name: 'w'.repeat(64), description: 'w'.repeat(200) }
    await world.call('scene.save', long)
    for (const kind of ['skill', 'persona', 'preset']) await world.call(`${kind}.save`, { ...long, body: 'Text' })
    await world.call('memory.save', { ...long, scene: 'global', body: 'Text' })
    await app.openPanel('Overview')
    assert.equal(await sweep(), 'Overview Scenes MCP Skills Subagents Prompts Memories Sessions Host')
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

  test('a render error stays inside its tab', async () => {
    const garble = (route) =>
      route.request().postDataJSON().op === 'plugin.list'
        ? route.fulfill({ json: { ok: true, value: {} } })
        : route.fallback()
    await app.page.route('**/dsh-toolroom/api', garble)
    await app.openPanel('DSH plugins')
    await app.panel.getByRole('tabpanel').getByText('This part could not be drawn').waitFor()
    await app.page.unroute('**/dsh-toolroom/api')
    await button('Try again').click()
    await item('dsh-toolroom').waitFor()
    assert.match(app.errors.splice(0).join(), /TypeError/)
    await app.closePanel()
  })

  test('a change from the CLI, a tab or the model reaches five open tabs, and redraws nothing else', async () => {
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
    await button('More for from-the-cli').click()
    await app.page.getByRole('menuitem', { name: 'Delete' }).click()
    for (const page of pages) await page.locator('.tr-row', { hasText: 'from-the-cli' }).waitFor({ state: 'detached' })
    const save = toolCall('memory_manager_save', { memory: 'coding/by-the-model', body: 'Noted.' })
    await world.host.turn(await world.conversation(), save, { approve: true })
    for (const page of pages) await page.locator('.tr-row', { hasText: 'Memories: 2' }).waitFor()
    for (const row of rows) assert.ok(await row.evaluate((element) => element.isConnected))
    await app.page.context().close()
  })

  test('axe finds nothing serious in Chinese and dark either', async () => {
    await app.open({ language: 'zh', theme: 'dark' })
    await app.openPanel('概览')
    assert.equal(await sweep(), '概览 场景 MCP 技能 子代理 提示词 记忆 会话 宿主')
  })
})
