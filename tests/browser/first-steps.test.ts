import assert from 'node:assert/strict'
import { once } from 'node:events'
import { chmodSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { test } from 'node:test'
import { useApp } from '../support/browser.ts'
import { writeClaudePlugin } from '../support/claude-plugin.ts'
import { OLD_HOST, realServer } from '../support/site.ts'
import { eventually } from '../support/wait.ts'
import { onHosts, serversOf } from '../support/world.ts'

async function assertFewClicks(app) {
  const clicks = await app.clicks()
  assert.ok(clicks >= 3 && clicks <= 8, `${clicks} clicks`)
}

onHosts('a newcomer', { hosts: [OLD_HOST] }, (world) => {
  const app = useApp(world)

  test('finds a server in a registry, installs it, and has its tools in the next request', async (t) => {
    const script = `import(${JSON.stringify(realServer('memory').args[0])})`
    // A stand-in for npx, which starts the real server without a download.
    const npx = world.site.write(
      'bin/npx',
      `#!${process.execPath}\nif (process.argv.includes('logbook-mcp@1.2.0')) ${script}`,
    )
    chmodSync(npx, 0o755)
    world.site.env.PATH = `${join(world.site.root, 'bin')}:${world.site.env.PATH}`
    await world.restart()
    await app.open()
    const packages = [
      { registryType: 'npm', identifier: 'logbook-mcp', version: '1.2.0', transport: { type: 'stdio' } },
    ]
    const server = { name: 'org.example/logbook', description: 'Keeps a <b>log</b>', version: '1.2.0', packages }
    const registry = createServer((_, res) => res.end(JSON.stringify({ servers: [{ server }], metadata: {} })))
    await once(registry.listen(0, '127.0.0.1'), 'listening')
    t.after(() => registry.close())
    for (const { url } of (await world.call('catalogSource.list')).items)
      await world.call('catalogSource.switch', { url, on: false })
    await world.call('catalogSource.add', {
      url: `http://127.0.0.1:${registry.address().port}`,
      format: 'mcp-registry',
    })

    const panel = await app.openPanel(undefined, { isEverywhere: true })
    await panel.getByText('Get started').waitFor()
    await app.shoot('overview-empty')
    assert.equal(await panel.getByText('Done', { exact: true }).count(), 0)
    await panel.getByRole('button', { name: 'Pick a starter' }).click()
    await app.dialog.getByText('Starter scene').first().waitFor()
    await app.shoot('discover')
    assert.deepEqual(await app.accessibilityFaults('dialog.tr-dialog'), [])
    await app.dialog.getByLabel('What do you need?').fill('logbook')
    await app.page.keyboard.press('Enter')
    await app.dialog.getByText('Keeps a <b>log</b>').waitFor()
    await app.dialog.getByRole('button', { name: /^Install .*logbook/ }).click()
    await app.dialog.getByText(/npx -y logbook-mcp@1\.2\.0/).waitFor()
    assert.equal(await app.dialog.getByText('Starts off').count(), 0)
    await app.shoot('discover-install')
    await app.dialog.getByRole('button', { name: /^(Install|Import)/ }).click()
    await app.dialog.getByText(/In each request/).waitFor()
    await app.shoot('discover-installed')
    assert.deepEqual(serversOf(await world.say(await world.conversation())), ['logbook'])
    await assertFewClicks(app)
    await app.page.keyboard.press('Escape')
  })

  test('sees eight servers or skills at once, in the order in which people count', async () => {
    for (let n = 2; n < 12; n++) {
      await world.call('mcp.save', { name: `idle-${n}`, command: 'idle', args: Array(30).fill('--long-argument') })
      await world.call('skill.save', { name: `idle-${n}`, description: 'Long words. '.repeat(30), body: 'Body' })
    }
    for (const tab of ['MCP', 'Skills']) {
      const rows = (await app.openPanel(tab)).getByRole('listitem').filter({ hasText: 'idle-' })
      await rows.nth(8).waitFor()
      await app.shoot(`many-${tab}`)
      const eighth = await rows.nth(7).evaluate((row) => {
        const { left, bottom } = row.getBoundingClientRect()
        return row.contains(document.elementFromPoint(left + 20, bottom - 4))
      })
      assert.ok(eighth, tab)
      assert.match(await rows.nth(7).innerText(), /^idle-9\b/, tab)
    }
  })
})

function prepare({ site }) {
  const folder = 'home/.claude/plugins/cache/port/harbour/1.0.0'
  writeClaudePlugin(site, folder)
  const plugins = { 'harbour@port': [{ scope: 'user', installPath: join(site.root, folder), version: '1.0.0' }] }
  site.write('home/.claude/plugins/installed_plugins.json', JSON.stringify({ version: 2, plugins }))
  site.write('home/.claude/settings.json', JSON.stringify({ enabledPlugins: { 'harbour@port': true } }))
}

onHosts('a Claude Code user', { hosts: [OLD_HOST], prepare }, (world) => {
  const app = useApp(world)

  test('goes from the first offer to a working plugin', async () => {
    const panel = await app.openPanel(undefined, { isEverywhere: true })
    await panel.getByRole('button', { name: 'Review…' }).click()
    await app.dialog.getByLabel('Switch on the ticked servers').check()
    await app.shoot('moving-plugin')
    await app.dialog.getByRole('button', { name: /^Import \d+/ }).click()
    await eventually(async () => {
      const request = await world.say(await world.conversation())
      assert.deepEqual(serversOf(request), ['logbook'])
      assert.match(request.text, /TIDE-TABLES/)
    })
    await assertFewClicks(app)
  })
})
