import assert from 'node:assert/strict'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { test } from 'node:test'
import { useApp } from '../support/browser.ts'
import { OLD_HOST, realServer } from '../support/site.ts'
import { eventually } from '../support/wait.ts'
import { onHosts } from '../support/world.ts'

onHosts('memories, scopes and the ways back in the browser', { hosts: [OLD_HOST] }, (world) => {
  const app = useApp(world)
  const path = (name) => join(world.site.dshHome, 'toolroom/memories', name)
  const read = (name) => readFileSync(path(name), 'utf8')
  const button = (name, within = app.page) => within.getByRole('button', { name, exact: true })
  const row = (text) => app.panel.getByRole('listitem').filter({ hasText: text })
  const closed = () => app.dialog.waitFor({ state: 'detached' })
  const choose = async (id, item) => {
    await button(`More for ${id}`).click()
    await app.page.getByRole('menu').getByText(item).first().click()
  }
  const upload = async (opener, files) => {
    const [chooser] = await Promise.all([app.page.waitForEvent('filechooser'), opener.click()])
    await chooser.setFiles(files)
  }
  const file = (name, text) => ({ name, mimeType: 'text/plain', buffer: Buffer.from(text) })

  test('write a memory with a preview and an attachment, then move it', async () => {
    await world.call('scene.save', { name: 'coding', description: 'Work on the app', personas: [] })
    await app.openPanel('Memories')
    await button('New memory').click()
    await app.dialog.getByLabel('Name').fill('build')
    assert.match(await app.dialog.getByLabel('Belongs to').inputValue(), /^_project\./)
    await app.dialog.getByLabel('Belongs to').selectOption('global')
    await app.dialog.getByLabel('Tags').fill('make，ci')
    await app.dialog.getByLabel('Text', { exact: true }).fill('Run **make** <img src=x onerror=alert(1)>')
    await upload(button('Attach files'), file('ports.csv', 'api,4810'))
    await button('Preview').click()
    assert.equal(await app.dialog.locator('.tr-memory-preview strong').innerText(), 'make')
    assert.equal(await app.dialog.locator('img').count(), 0)
    await app.shoot('memory-editor')
    await button('Save').click()
    await closed()
    assert.match(read('global/build/build.md'), /^---\ntags: \["make","ci"\]\n---\nRun/)

    await button('Edit global/build').click()
    await app.dialog.getByLabel('Belongs to').selectOption('coding')
    await button('Save').click()
    await closed()
    assert.equal(read('coding/build/ports.csv'), 'api,4810')
  })

  test('import, search, reorder and export', async () => {
    await button('Import', app.panel.getByRole('tabpanel')).click()
    await app.dialog.getByLabel('Scene for files').selectOption('global')
    await upload(button('Choose files…'), [file('tone.md', 'Be brief.'), file('术语.md', '“Heron”译作“苍鹭”。')])
    await button('Import 2', app.dialog).click()
    await row('术语').waitFor()
    await button('Import', app.panel.getByRole('tabpanel')).click()
    await app.dialog.getByLabel('Scene for files').selectOption('global')
    await upload(button('Choose files…'), file('tone.md', 'Other'))
    await app.dialog.getByText('Skipped: the name is taken').waitFor()
    await button('Close', app.dialog).click()

    await choose('global/术语', 'Move up')
    await eventually(async () => assert.equal((await world.call('memory.list')).items[0].id, 'global/术语'))
    await app.panel.getByLabel('Search memories').fill('鹭')
    await row('tone').waitFor({ state: 'detached' })
    await row('术语').getByRole('checkbox').check()
    const [download] = await Promise.all([app.page.waitForEvent('download'), button('Export (1)').click()])
    const base64 = readFileSync(await download.path(), 'base64')
    assert.deepEqual((await world.call('memory.import', { files: [{ name: 'a.zip', base64 }] })).skipped, [
      'global/术语',
    ])
    await app.panel.getByLabel('Search memories').fill('')
  })

  test('a conflict shows the other text, and both can be kept', async () => {
    await button('Edit global/tone').click()
    await app.dialog.getByLabel('Text', { exact: true }).fill('Typed in the panel')
    world.site.write('dsh/toolroom/memories/global/tone.md', 'Typed by hand')
    await button('Save').click()
    assert.equal(await app.dialog.getByLabel('The text in the file now').inputValue(), 'Typed by hand')
    await app.shoot('memory-conflict')
    await button('Keep both').click()
    await closed()
    assert.deepEqual([read('global/tone.md'), read('global/tone (mine).md')], ['Typed by hand', 'Typed in the panel'])
  })

  test('a row says who decided it, and one click lets it inherit', async () => {
    const tone = row('Typed by hand')
    await world.call('switch.set', { kind: 'memory', ids: ['global/tone'], state: 'off' })
    await tone.getByText('Off everywhere', { exact: true }).waitFor()
    await tone.getByRole('switch').click()
    await tone.getByText('On here').waitFor()
    await app.panel.getByLabel('Loading of global/术语').selectOption('Listed only')
    await choose('global/tone (mine)', 'Block')
    await row('(mine)').getByText('Blocked').waitFor()
    await app.shoot('memories')
    assert.deepEqual(await app.accessibilityFaults(), [])
    await button('Let global/tone inherit').click()
    await tone.getByRole('switch', { checked: false }).waitFor()
  })

  test('preview a scene, edit inside it, save the edit into it, and lock it', async () => {
    await app.openPanel('Scenes')
    await button('Enter', row('coding')).click()
    await app.dialog.getByRole('listitem').filter({ hasText: 'Turns on' }).getByText('coding/build').waitFor()
    await app.shoot('scene-preview')
    await button('Enter', app.dialog).click()
    await row('coding').getByText('Current').waitFor()

    await app.openPanel('Memories')
    await row('build').getByRole('switch').click()
    await row('build').getByText('Off here, unsaved').waitFor()
    await app.shoot('scene-edits')
    await button('Save into scene').click()
    await row('build').getByText('Off in scene coding').waitFor()
    await app.chooseForSetUp('Refuse all changes')
    await row('build').getByRole('switch', { disabled: true }).waitFor()
    await app.chooseForSetUp('Unlock')
    await row('build').getByRole('switch', { disabled: false }).waitFor()
  })

  test('jump to another conversation by its title, and change the Scope setting', async () => {
    const session = await world.conversation()
    await world.say(session)
    await world.host.rpc('session.rename', { sessionId: session, title: 'Quarterly report' })
    await app.chooseForSetUp('Go to another project')
    await app.dialog.getByLabel('Title or folder').fill('quarterly')
    await button('Conversation: Quarterly report').click()
    await app.chooseForSetUp('Where set-ups can differ')
    await app.dialog.getByRole('switch', { name: 'Preview before entering a scene' }).click()
    await app.dialog
      .getByLabel('Where set-ups can differ', { exact: true })
      .and(app.page.locator('select'))
      .selectOption('workspace')
    await app.panel.getByText('Not in use, as set-ups cannot differ').waitFor()
    await app.dialog
      .getByLabel('Where set-ups can differ', { exact: true })
      .and(app.page.locator('select'))
      .selectOption('conversation')
    await button('Close', app.dialog).click()

    await app.openPanel('Scenes')
    await button('Enter', row('coding')).click()
    await app.page.getByText('Entered "coding" for conversation “Quarterly report”').waitFor()
    await row('coding').getByText('Current').waitFor()
    assert.equal((await world.call('layer.get', { layer: { session } })).scene, 'coding')
    await world.call('layer.lock', { layer: { session } })
    await choose('coding', 'Rename')
    await app.dialog.getByRole('textbox').fill('hacking')
    await app.page.keyboard.press('Enter')
    await app.dialog.getByRole('alert').getByText('conversation “Quarterly report”').waitFor()
    await button('Cancel', app.dialog).click()
    await world.call('layer.unlock', { layer: { session } })
    await app.shoot('scenes-in-use')
    assert.deepEqual(await app.accessibilityFaults(), [])
  })

  test('delete a scene that is in use; get it back from the toast, the history and the bin; purge it', async () => {
    const isThere = (expected) => eventually(() => assert.equal(existsSync(path('coding/build/ports.csv')), expected))
    await choose('coding', 'Delete')
    await app.dialog.getByText('Conversation: Quarterly report').waitFor()
    await button('Leave it everywhere and delete').click()
    await button('Undo', app.page.getByRole('status').filter({ hasText: 'Moved scene' })).click()
    await isThere(true)

    // Undo has put the conversation back into the scene too.
    await row('coding').getByText('Current').waitFor()
    await choose('coding', 'Delete')
    await button('Leave it everywhere and delete').click()
    await isThere(false)
    await button('History').click()
    await app.dialog
      .getByRole('listitem')
      .filter({ hasText: 'Panel · Conversation: Quarterly report' })
      .first()
      .waitFor()
    await app.shoot('history')
    await button('Undo: Moved scene "coding" to the recycle bin').click()
    await isThere(true)

    await world.call('scene.remove', { name: 'coding', vacate: true })
    await button('Recycle bin').click()
    await button('Restore: coding').click()
    await isThere(true)
    await world.call('scene.remove', { name: 'coding', vacate: true })
    await world.call('memory.remove', { id: 'global/tone' })
    await button('Restore: global/tone').waitFor()
    await app.dialog.getByLabel('Select all').check()
    await app.shoot('bin')
    await button('Delete for good (2)').click()
    await button('Delete for good', app.dialog).click()
    await app.page.getByText('The recycle bin is empty').waitFor()
  })

  test('a shorter retention says how many entries it deletes, and waits for a yes', async () => {
    for (const name of ['stale', 'new']) {
      await world.call('cli.save', { name, command: name })
      await world.call('cli.remove', { name })
    }
    const database = new DatabaseSync(join(world.site.dshHome, 'toolroom/state.db'), { timeout: 5000 })
    database.exec(`UPDATE revision SET number = number + 1;
      UPDATE records SET value = json_set(value, '$.deletedAt', ${Date.now() - 10 * 86_400_000})
      WHERE kind = 'bin' AND value ->> 'name' = 'stale'`)
    database.close()
    const inBin = async () => (await world.call('bin.list')).items.map(({ name }) => name)

    await app.open()
    await app.openPanel('Scenes')
    await button('History').click()
    await button('Recycle bin').click()
    await app.dialog.getByRole('listitem').filter({ hasText: 'stale' }).getByText('Command-line tool').waitFor()
    await app.dialog.getByLabel('Keep deleted things').selectOption('30')
    await app.dialog.getByText('kept until').first().waitFor()
    await app.dialog.getByLabel('Keep deleted things').selectOption('7')
    await app.dialog.getByText('will be deleted for good now: 1').waitFor()
    assert.deepEqual(await inBin(), ['new', 'stale'])
    await button('Delete for good', app.dialog).click()
    await eventually(async () => assert.deepEqual(await inBin(), ['new']))
  })

  test("a scene's editor names the set that its ticked model tools match", async () => {
    const tools = ['scene_manager_switch', 'mcp_manager_switch']
    await world.call('modelToolSet.save', { name: 'pair', tools })
    await app.open()
    await app.openPanel('Scenes')
    await button('New scene').click()
    await app.dialog.getByRole('switch', { name: /Model tools/ }).click()
    const shows = (name) =>
      eventually(async () => assert.equal(await app.dialog.getByLabel(/saved set/).inputValue(), name))
    await shows('none')
    await app.dialog.getByLabel(tools[0]).check()
    await shows('')
    await app.dialog.getByLabel(tools[1]).check()
    await shows('pair')
  })

  test("in Chinese: choose a server's tools and note for a scene, duplicate it, and meet the budget", async () => {
    const server = { name: 'notes', ...realServer('memory') }
    await world.call('mcp.save', server)
    await world.call('mcp.test', server)
    await world.call('settings.set', { memoryBudgetBytes: 10 })
    await app.open({ language: 'zh', theme: 'dark' })
    await app.openPanel('场景')
    await button('新建场景').click()
    await app.dialog.getByLabel('名称').fill('写作')
    await app.dialog.getByRole('switch', { name: '选择：MCP 服务器' }).click()
    await app.dialog.getByLabel('notes', { exact: true }).check()
    await app.dialog.getByLabel('notes 的状态').selectOption('on-demand')
    await button('notes 的工具和备注').click()
    await app.dialog.getByLabel('选择：notes 的工具').check()
    await app.dialog.getByLabel('read_graph', { exact: true }).check()
    await app.dialog.getByLabel('此场景中的备注').fill('只读')
    await app.shoot('scene-editor-zh-dark')
    await button('保存').click()
    await closed()
    await button('写作 的更多操作').click()
    await app.page.getByRole('menuitem', { name: '复制' }).click()
    await button('保存').click()
    await closed()
    const copy = (await world.call('scene.list')).items.find(({ name }) => name === '写作 副本')
    assert.deepEqual(copy.mcp, [{ name: 'notes', state: 'on-demand', tools: [{ name: 'read_graph' }] }])
    assert.deepEqual(copy.notes, { notes: '只读' })

    await app.openPanel('记忆')
    await app.panel.getByText('模型只会看到它们的名称：global/术语').waitFor()
    await app.shoot('memories-zh-dark')
    assert.deepEqual(app.errors, [])
  })
})
