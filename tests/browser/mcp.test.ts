import assert from 'node:assert/strict'
import { mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { card, quirkyServer } from '../e2e/mcp/support.ts'
import { serveWeb } from '../e2e/mcp/web-server.ts'
import { useApp } from '../support/browser.ts'
import { OLD_HOST, realServer } from '../support/site.ts'
import { eventually } from '../support/wait.ts'
import { onHosts } from '../support/world.ts'

onHosts('the MCP tab', { hosts: [OLD_HOST] }, (world) => {
  const app = useApp(world)
  const button = (name) => app.dialog.getByRole('button', { name, exact: true })
  const row = (name) =>
    app.panel.getByRole('listitem').filter({ has: app.page.getByRole('switch', { name, exact: true }) })
  const tick = (item, choice) => choose(item, choice, 'menuitemradio')
  async function choose(server, action, role = 'menuitem') {
    await app.panel.getByRole('button', { name: `More for ${server}`, exact: true }).click()
    await app.page.getByRole(role, { name: action }).click()
  }

  test('paste a README snippet, answer its placeholders, see it connect, mute a tool', async () => {
    const folder = join(world.site.root, 'my notes')
    mkdirSync(folder)
    const { command, args } = realServer('filesystem', '/path/to/folder')
    const mcpServers = { 'My Files': { command, args, env: { API_KEY: '<YOUR_KEY>' } }, broken: {} }
    await (await app.openPanel('MCP')).getByRole('button', { name: 'Add server' }).click()
    await app.dialog.getByLabel('Paste a configuration').fill(JSON.stringify({ mcpServers }, null, 2))
    await app.dialog.getByText(/line \d+: "broken" needs a command/).waitFor()
    assert.equal(await app.dialog.getByLabel('Name').inputValue(), 'My-Files')
    await button('Test My-Files').click()
    await app.dialog.getByText(/exit code 1[^]*[\\/]path[\\/]to[\\/]folder/).waitFor()
    await app.shoot('mcp-paste')
    await app.dialog.getByLabel('/path/to/folder').fill(folder)
    await app.dialog.getByLabel('API_KEY').fill('PLANTED-KEY')
    assert.deepEqual(await app.accessibilityFaults(), [])
    await button('Add').click()

    await row('My-Files').getByText('Connected', { exact: true }).waitFor()
    await row('My-Files')
      .getByRole('button', { name: /^Tools: \d+/ })
      .click()
    await app.panel.getByLabel('Filter tools').fill('write_file')
    await app.panel.getByRole('switch', { name: 'My-Files/write_file' }).click()
    await row('My-Files').getByText('1 off').waitFor()
    await app.shoot('mcp-tools')
    assert.deepEqual(await app.accessibilityFaults(), [])
    assert.equal((await card(world, 'My-Files')).definition.args[1], folder)
  })

  test('the form keeps a masked secret, and a mistyped command says so on its card', async () => {
    await choose('My-Files', 'Edit')
    assert.equal(await app.dialog.getByLabel('Environment variables: value 1').inputValue(), '••••••')
    await app.dialog.getByLabel('Note for the model').fill('For my notes')
    await button('More settings').click()
    await app.dialog.getByLabel('Call time-out').fill('5000')
    await app.shoot('mcp-form')
    assert.deepEqual(await app.accessibilityFaults(), [])
    await button('Save').click()
    await row('My-Files').getByText('Note: For my notes').waitFor()
    const { definition } = await card(world, 'My-Files')
    assert.deepEqual([definition.env, definition.toolCallTimeoutMs], [{ API_KEY: '••••••' }, 5000])

    await app.panel.getByRole('button', { name: 'Add server' }).click()
    await button('Fill in a form').click()
    await app.dialog.getByLabel('Name', { exact: true }).fill('typo')
    await app.dialog.getByLabel('Command', { exact: true }).fill('npxx -y thing')
    await button('Save').click()
    await row('typo').getByText('Command not found: npxx').waitFor()
  })

  test('Show secrets keeps unsaved edits, and what it showed is masked again when the form is next opened', async () => {
    const value = app.dialog.getByLabel('Environment variables: value 1')
    const token = 'a long enough token'
    await world.call('access.set', { token })
    await choose('My-Files', 'Edit')
    const note = app.dialog.getByLabel('Note for the model')
    await note.fill('Not saved yet')
    await button('Show secrets').click()
    await app.dialog.getByLabel('Access token').fill(token)
    await app.page.keyboard.press('Enter')
    await eventually(async () => assert.equal(await value.inputValue(), 'PLANTED-KEY'))
    assert.equal(await note.inputValue(), 'Not saved yet')
    await app.page.keyboard.press('Escape')
    await world.reply('access.remove', { current: token }, { 'x-dsh-token': token })
    await choose('My-Files', 'Edit')
    assert.deepEqual([await value.inputValue(), await note.inputValue()], ['••••••', 'Not saved yet'])
    await button('Cancel').click()
  })

  test('the bulk buttons switch what the filter shows, and the export masks secrets', async () => {
    const toggle = (name, checked) => app.panel.getByRole('switch', { name, exact: true, checked })
    await app.panel.getByLabel('Filter tools').fill('read_')
    await toggle('My-Files/read_file', true).waitFor()
    await app.panel.getByRole('button', { name: 'Turn all off' }).click()
    await row('My-Files').getByText('5 off').waitFor()
    await app.panel.getByLabel('Filter tools').fill('')
    await app.panel.getByRole('button', { name: 'Reset all' }).click()
    await toggle('My-Files/write_file', true).waitFor()

    await app.panel.getByLabel('Filter servers').fill('ＴＹＰＯ')
    await choose('MCP servers', 'Turn all off')
    await toggle('typo', false).waitFor()
    await app.panel.getByLabel('Filter servers').fill('')
    await toggle('My-Files', true).waitFor()
    await choose('MCP servers', 'All on demand')
    const loading = (name) => app.panel.getByLabel(`Loading of ${name}`, { exact: true }).inputValue()
    await eventually(async () => assert.equal(await loading('My-Files'), 'on-demand'))
    await choose('MCP servers', 'Turn all on')
    await eventually(async () => assert.equal(await loading('typo'), 'on'))

    const [download] = await Promise.all([app.page.waitForEvent('download'), choose('MCP servers', 'Export as JSON')])
    const text = readFileSync(await download.path(), 'utf8')
    assert.deepEqual(Object.keys(JSON.parse(text).mcpServers), ['My-Files', 'typo'])
    assert.doesNotMatch(text, /PLANTED-KEY/)
  })

  test('archive and bring back, move to a patch file, restore its backup', async () => {
    await choose('typo', 'Archive')
    await app.panel.getByRole('button', { name: 'Archived (1)' }).click()
    await app.panel.getByRole('button', { name: 'Bring back typo' }).click()
    const patch = () => readFileSync(join(world.site.dshHome, 'profiles/web/cordis.patch.yml'), 'utf8')
    const stock = patch()
    await row('typo').waitFor()
    await choose('typo', 'Move…')
    await app.dialog.getByLabel('Keep it in').selectOption('profile')
    await button('Move').click()
    await app.dialog.waitFor({ state: 'detached' })
    await row('typo').getByText('Profile patch file').waitFor()
    await app.shoot('mcp-list')
    world.site.write('dsh/cordis.patch.yml', '- insert: [\n')
    await app.openPanel('Scenes')
    await app.openPanel('MCP')
    await row('typo').getByText('As DSH last loaded it').waitFor()
    await app.shoot('mcp-unread')
    world.site.write('dsh/cordis.patch.yml', '[]\n')

    await (await app.openPanel('Host')).getByRole('button', { name: /^Backups/ }).click()
    await app.panel.getByRole('button', { name: /^Restore the backup/ }).click()
    await button('Restore').click()
    await eventually(() => assert.equal(patch(), stock))
    assert.deepEqual(app.errors, [])
  })

  test('try a tool, read the log, see a change, and set asking and read only', async () => {
    await world.call('mcp.save', { name: 'db', ...quirkyServer() })
    await world.call('mcp.restart', { name: 'db' })
    await app.openPanel('MCP')
    await row('db')
      .getByRole('button', { name: /^Tools: \d+/ })
      .click()
    await row('db/drop').last().getByText('Asks first').waitFor()
    await app.panel.getByRole('button', { name: 'Try it: drop' }).click()
    await app.dialog.getByLabel('table').fill('007')
    await app.dialog.getByLabel('rows').fill('3')
    await button('Run').click()
    await app.dialog.getByText('drop {"table":"007","rows":3}').waitFor()
    assert.equal(await app.page.evaluate('document.activeElement.textContent'), 'Run')
    await app.shoot('mcp-try')
    assert.deepEqual(await app.accessibilityFaults(), [])
    await app.page.keyboard.press('Escape')

    await choose('db', 'Log and calls')
    await world.reply('mcp.call', { name: 'db', tool: 'fail' })
    await app.dialog.locator('pre').getByText('the disk is full').waitFor()
    await app.shoot('mcp-log')
    assert.deepEqual(await app.accessibilityFaults(), [])
    await app.page.keyboard.press('Escape')

    await world.call('mcp.call', { name: 'db', tool: 'grow' })
    await row('db').getByRole('button', { name: 'Its tools have changed' }).click()
    await row('db').getByText('+sprout').waitFor()
    await app.shoot('mcp-changed')
    await row('db').getByRole('button', { name: 'I have seen it' }).click()
    await tick('db/drop', 'Run without asking')
    await row('db').getByText('Asks first').waitFor({ state: 'detached' })
    await tick('db', 'Read only')
    await row('db').getByText('7 off').waitFor()
  })

  test('a server that is added with the form can be allowed whole, and signed in to', async (t) => {
    const server = await serveWeb({ signIn: true })
    t.after(server.close)
    await app.panel.getByRole('button', { name: 'Add server' }).click()
    await button('Fill in a form').click()
    await app.dialog.getByLabel('Name', { exact: true }).fill('cloud')
    await app.dialog.getByLabel('Type').selectOption('streamable-http')
    await app.dialog.getByLabel('URL').fill(server.url)
    await button('Add a header').click()
    await app.dialog.getByLabel('Headers: name 1').fill('X-Team')
    await app.dialog.getByLabel('Headers: value 1').fill('blue')
    await app.dialog.getByLabel('Secrecy of Headers 1').selectOption('plain')
    await app.dialog.getByLabel('Run all its tools without asking').check()
    await button('Save').click()
    await row('cloud').getByRole('button', { name: 'Sign in' }).click()
    const link = await app.dialog.getByRole('link', { name: /^Open the sign-in page/ }).getAttribute('href')
    await app.shoot('mcp-sign-in')
    await fetch(link)
    await app.dialog.waitFor({ state: 'detached' })
    await row('cloud').getByText('Connected', { exact: true }).waitFor()
    const { approval, definition } = await card(world, 'cloud')
    assert.deepEqual([approval, definition.headers], ['allow', { 'X-Team': 'blue' }])
    await choose('cloud', 'Sign out')
    await row('cloud').getByRole('button', { name: 'Sign in' }).waitFor()
  })

  test('a scene makes a server read-only with one click, and has a tool ask', async () => {
    await world.call('scene.save', { name: 'look', mcp: [{ name: 'db' }] })
    await (await app.openPanel('Scenes')).getByRole('button', { name: 'More for look' }).click()
    await app.page.getByRole('menuitem', { name: 'Edit' }).click()
    await button('Tools and note of db').click()
    await button('Read only').click()
    await app.dialog.getByLabel('Ask before…').selectOption('db/hello')
    await app.shoot('scene-server')
    await button('Save').click()
    await app.dialog.waitFor({ state: 'detached' })
    const [{ mcp, overrides }] = (await world.call('scene.list')).items
    assert.deepEqual(
      [mcp[0].tools.map(({ name }) => name), overrides],
      [['hello', 'sprout'], { 'mcp-approval': { 'db/hello': 'off' } }],
    )
  })

  test('it speaks Chinese, causes included', async () => {
    await world.call('mcp.save', { name: '天气 weather', command: 'npxx' })
    await world.call('mcp.test', { name: '天气 weather' })
    await app.open({ language: 'zh', theme: 'dark' })
    await (await app.openPanel('MCP')).getByText('找不到命令：npxx').last().waitFor()
    await app.shoot('mcp-zh-dark')
    assert.deepEqual(app.errors, [])
  })
})
