import assert from 'node:assert/strict'
import { globSync, readFileSync } from 'node:fs'
import { afterEach, test } from 'node:test'
import { useApp } from '../support/browser.ts'
import { OLD_HOST, realServer } from '../support/site.ts'
import { eventually } from '../support/wait.ts'
import { onHosts, ourMessages } from '../support/world.ts'

const PREDECESSOR = `export const inject = ['tools']
export function apply(ctx) {
  const output = { schema: { type: 'string' }, render: (_, text) => [{ type: 'text', text }] }
  const tool = { description: 'Old', parameters: { type: 'object', properties: {} }, output, execute: async () => '' }
  ctx.effect(() => ctx.tools.register({ name: 'memory_manager_list', ...tool }))
}`

function prepare({ site }) {
  site.write('dsh/skills/pdf/SKILL.md', '---\nname: pdf\ndescription: Fills in forms\n---\nDo it.')
  const name = JSON.stringify(site.writePlugin('old-plugin.mjs', PREDECESSOR))
  site.write('dsh/cordis.patch.yml', `- insert: [{ id: old-plugin, name: ${name} }]\n`)
}

onHosts('the Host tab', { hosts: [OLD_HOST], prepare }, (world) => {
  const app = useApp(world)
  const button = (name, within = app.panel) => within.getByRole('button', { name })
  const item = (text) => app.panel.getByRole('listitem').filter({ hasText: text })
  const press = (key) => app.page.keyboard.press(key)

  async function flip(name) {
    const checked = await app.panel.getByRole('switch', { name }).isChecked()
    await app.panel.getByRole('switch', { name }).click()
    await app.panel.getByRole('switch', { name, checked: !checked }).waitFor()
  }

  /** Edits the profile's patch file, and opens the panel anew once the host has taken that in. */
  async function configure(yaml, isLoaded) {
    await app.closePanel()
    world.site.replace('dsh/profiles/web/cordis.patch.yml', yaml)
    await eventually(async () => assert.ok(await isLoaded()))
    // As on coming back from the editor.
    await app.page.evaluate("dispatchEvent(new Event('focus'))")
    await app.openPanel(undefined, { isEverywhere: true })
  }

  afterEach(() => assert.deepEqual(app.errors.splice(0), []))

  test('it shows versions, capabilities with reasons, the guide, and a plugin that holds our tool names', async () => {
    await app.openPanel('Host')
    await app.panel.getByText(OLD_HOST).waitFor()
    await app.panel.getByText(/Another plugin.*also provides: memory_manager_list/).waitFor()
    await app.unfoldAll()
    await item(/Tools per conversation.*DSH hides.*Native/).waitFor()
    await item(/Full-page panel.*over the chat.*Adapted/).waitFor()
    await item(/MCP resources.*This DSH.*Unavailable/).waitFor()
    await item(/Memories.*memories\/.*edit them by hand/).waitFor()
    await app.panel.getByText(/Toolroom's own files are in: .*toolroom$/).waitFor()
  })

  test('its switches decide what the model is told, in minimal mode too', async () => {
    await world.call('memory.save', { scene: 'global', name: 'tea', body: 'Likes oolong.' })
    await flip('Skill list')
    await button(/What the model is told.*1 off/).waitFor()
    const { text } = await world.say(await world.conversation())
    assert.deepEqual([text.includes('oolong'), text.includes('Fills in forms')], [true, false])

    const minimal = await world.host.create(world.site.workspace, 'minimal')
    assert.deepEqual(ourMessages(await world.say(minimal)), [])
    await flip('Also in minimal mode')
    assert.match((await world.say(minimal)).text, /oolong/)
  })

  test('the check-up connects to the servers, and its report holds no secret', async () => {
    await world.call('mcp.save', { name: 'notes', ...realServer('memory'), env: { KEY: 'sk-planted' } })
    await item('state.db is sound').waitFor()
    await button('Also connect to the servers').click()
    await item(/Server notes.*Connected\. Tools: \d+/).waitFor()
    await button('Diagnostics report').click()
    const [download] = await Promise.all([app.page.waitForEvent('download'), button('Download', app.dialog).click()])
    const report = readFileSync(await download.path(), 'utf8')
    assert.match(report, /mcp\.save/)
    assert.doesNotMatch(report, /sk-planted/)
  })

  test('the backups are deleted after a question, and the log is cleared', async () => {
    const files = () => globSync('toolroom/patch-backups/*/*', { cwd: world.site.dshHome })
    await world.call('plugin.switch', { id: 'old-plugin', on: false })
    await button(/^Restore the backup/).waitFor()
    await button('Delete all').click()
    await app.dialog.getByText('This cannot be undone').waitFor()
    assert.equal(files().length, 1)
    await button('Delete all', app.dialog).click()
    await button(/^Restore the backup/).waitFor({ state: 'detached' })
    assert.deepEqual(files(), [])

    const line = app.panel.getByText(/plugin\.switch by \w+: ok/)
    await line.waitFor()
    await button('Clear the log').click()
    await line.waitFor({ state: 'detached' })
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

  test('a second copy is reported, and takes over when the first is switched off', async () => {
    const again = '- insert: [{ id: again, name: dsh-toolroom }]\n'
    const problems = async () => (await world.call('health.get')).problems
    const notice = app.panel.getByRole('alert').getByText('Toolroom is loaded more than once')
    await configure(again, async () => (await problems()).length === 1)
    await notice.waitFor()
    await configure(`${again}- { id: toolroom, disabled: true }\n`, async () => (await problems()).length === 0)
    await app.openPanel('Memories')
    await item('tea').waitFor()
    assert.equal(await notice.count(), 0)
    assert.equal(ourMessages(await world.say(await world.conversation()), 'memory').length, 1)
  })

  test("the config's token is asked for once, and its limit on requests is explained", async () => {
    const config = '- { id: toolroom, config: { token: from the config, maxRequestBytes: 2000 } }\n'
    await configure(config, async () => (await world.call('access.get')).source === 'config')
    await item('tea').getByRole('switch').click()
    await app.dialog.getByLabel('Access token', { exact: true }).fill('from the config')
    await press('Enter')
    await item('tea').getByRole('switch', { checked: false }).click()
    await item('tea').getByRole('switch', { checked: true }).waitFor()

    await button('Edit global/tea').click()
    await app.dialog.getByLabel('Text', { exact: true }).fill('x'.repeat(2000))
    await button('Save', app.dialog).click()
    await app.dialog.getByRole('alert').getByText('maxRequestBytes').waitFor()
    // The browser itself logs the status of the refusal.
    assert.match(app.errors.splice(0).join(), /^[^,]*status of 413[^,]*$/)
    await press('Escape')
    await app.openPanel('Host')
    await button('Access token On').click()
    await app.panel.getByText("It comes from Toolroom's config").waitFor()
  })

  test('with the master switch off, the panel says only how to switch it on, and the chip is gone', async () => {
    const isOff = async () => (await world.reply('scene.list')).error?.code === 'plugin.off'
    await configure('- { id: toolroom, config: { enabled: false } }\n', isOff)
    await app.panel.getByRole('alert').getByText('Set "enabled: true"').waitFor()
    assert.equal(await app.panel.getByRole('tab').count(), 0)
    await app.page.locator('.tr-chip').waitFor({ state: 'detached' })
  })
})
