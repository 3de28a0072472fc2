import assert from 'node:assert/strict'
import { cpSync, existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { root } from '../../scripts/lib/run.mjs'
import { useApp } from '../support/browser.ts'
import { OLD_HOST, realServer } from '../support/site.ts'
import { onHosts } from '../support/world.ts'

function prepare({ site }) {
  cpSync(join(root, 'crates/core/fixtures/predecessors/predecessor-home'), site.dshHome, { recursive: true })
  site.write('dsh/cordis.patch.yml', '[]\n')
  site.write('dsh/tool-management/scope-overrides.json', '{"version": 1, "sess')
  site.write(
    'dsh/S-M-C/mcp.json',
    JSON.stringify({ servers: [{ name: 'weather', ...realServer('memory'), env: { KEY: 'sk-planted' } }] }),
  )
  site.write(
    'home/.cursor/mcp.json',
    JSON.stringify({ mcpServers: { maps: { command: 'maps-mcp' }, tides: { command: 'tides-mcp' } } }),
  )
}

onHosts('moving in the browser', { hosts: [OLD_HOST], prepare }, (world) => {
  const app = useApp(world)
  const button = (name) => app.dialog.getByRole('button', { name })
  const servers = async (layer) =>
    (await world.call('mcp.list', { layer })).items.map(({ name, state }) => `${name}:${state}`)

  test('the first open offers to move in, and imports what is ticked', async () => {
    const panel = await app.openPanel()
    await panel.getByText(/Found a set-up in dsh-plugin-tool-management.*Cursor/).waitFor()
    await app.shoot('moving-offer')
    await panel.getByRole('button', { name: 'Review…' }).click()
    await app.dialog.getByText(/scope-overrides\.json is damaged/).waitFor()
    await app.shoot('moving-review')
    assert.deepEqual(await app.accessibilityFaults('dialog.tr-dialog'), [])
    await app.dialog.getByRole('checkbox', { name: /^tides/ }).uncheck()
    await button(/^Import \d+/).click()
    await panel.getByText(/Found a set-up/).waitFor({ state: 'detached' })
    assert.deepEqual(await servers('global'), ['maps:off', 'old-maps:off', 'sketch:off', 'weather:on'])
  })

  test('a scene is downloaded as a pack, and an uploaded pack asks for its secret', async () => {
    await world.call('scene.save', { name: 'a-trip', mcp: ['weather'] })
    const panel = await app.openPanel('Overview')
    await panel.getByRole('button', { name: 'Moving in, sharing and leaving' }).click()
    await panel.getByRole('button', { name: 'Export a scene…' }).click()
    await app.dialog.getByLabel('Scene', { exact: true }).selectOption('a-trip')
    const [download] = await Promise.all([app.page.waitForEvent('download'), button('Export').click()])
    const pack = join(world.site.root, download.suggestedFilename())
    await download.saveAs(pack)
    await app.dialog
      .getByText(/is a path of this machine/)
      .first()
      .waitFor()
    await app.dialog.getByRole('button', { name: 'Close' }).click()
    await world.call('scene.remove', { name: 'a-trip' })
    await world.call('mcp.remove', { name: 'weather' })
    await app.shoot('moving-section')

    await panel.getByRole('button', { name: 'Import…' }).click()
    const [chooser] = await Promise.all([app.page.waitForEvent('filechooser'), button('Choose a file…').click()])
    await chooser.setFiles(pack)
    await app.dialog.getByLabel('env.KEY for weather').fill('sk-typed')
    await app.shoot('moving-pack')
    await button('Import 2').click()
    await app.dialog.waitFor({ state: 'detached' })
    assert.ok((await servers('global')).includes('weather:off'))
    assert.match(readFileSync(join(world.site.dshHome, 'toolroom/secrets.json'), 'utf8'), /sk-typed/)
  })

  test('preparing to uninstall says where secrets go before it writes', async () => {
    await world.call('switch.set', { kind: 'mcp', ids: ['weather'], state: 'on' })
    await app.panel.getByRole('button', { name: 'Prepare to uninstall…' }).click()
    await app.dialog.getByText(/secrets will be written in clear to .*cordis\.patch\.yml/).waitFor()
    await app.shoot('moving-eject')
    const copy = join(world.site.dshHome, 'skills/release-checklist/SKILL.md')
    assert.ok(!existsSync(copy))
    await button('Hand over to DSH').click()
    await app.dialog.getByText('dsh plugin --profile web remove dsh-toolroom').waitFor()
    assert.ok(existsSync(copy))
    assert.deepEqual(app.errors, [])
  })

  test("a project's pack is offered without opening the panel, in Chinese too", async () => {
    const manifest = { format: 1, scenes: { 团队: { mcp: ['tracker'] } }, servers: { tracker: realServer('memory') } }
    world.site.write('workspace/.dsh/scene/toolroom.json', JSON.stringify(manifest))
    const page = await app.open({ language: 'zh', theme: 'dark' })
    await page.getByRole('button', { name: '查看…' }).click()
    await app.dialog.getByText(/server-memory/).waitFor()
    await app.shoot('moving-project-zh-dark')
    const layer = { workspace: world.site.workspace }
    assert.ok(!(await servers(layer)).includes('tracker:on'))
    await button('在此项目使用').click()
    await app.dialog.waitFor({ state: 'detached' })
    assert.ok((await servers(layer)).includes('tracker:on'))

    world.site.write('workspace/.dsh/scene/memories/团队/约定.md', '先写测试')
    const panel = await app.openPanel()
    await panel
      .getByText(/场景“团队”有变化/)
      .first()
      .waitFor()
    assert.deepEqual(app.errors, [])
  })
})
