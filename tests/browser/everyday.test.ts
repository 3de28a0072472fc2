// What a daily user meets between the tabs: drafts, a lost network, the search box, messages and the chip.
import assert from 'node:assert/strict'
import { join } from 'node:path'
import { afterEach, before, test } from 'node:test'
import { useApp } from '../support/browser.ts'
import { writeClaudePlugin } from '../support/claude-plugin.ts'
import { OLD_HOST, realServer } from '../support/site.ts'
import { writeSkill } from '../support/skills.ts'
import { eventually } from '../support/wait.ts'
import { onHosts } from '../support/world.ts'

function prepare({ site }) {
  const row = (id) => ({ id, name: '@deepseek-ai/dsh-mcp-client', disabled: true, config: { serverName: id } })
  site.write('dsh/cordis.patch.yml', JSON.stringify([{ insert: [row('row-one'), row('row-two')] }]))
  for (let n = 0; n < 12; n++)
    site.write(`dsh/skills/fern-${n}/SKILL.md`, `---\nname: fern-${n}\ndescription: About ferns\n---\nDo it.`)
}

onHosts('everyday use', { hosts: [OLD_HOST], prepare }, (world) => {
  const app = useApp(world)
  const button = (name, within = app.page) => within.getByRole('button', { name })
  const press = (key) => app.page.keyboard.press(key)
  const focusedRow = () => app.page.evaluate(() => document.activeElement.closest('li')?.innerText ?? '')
  const description = () => app.dialog.getByLabel('Description')

  async function edit(name) {
    await button(`More for ${name}`).click()
    await app.page.getByRole('menuitem', { name: /^Edit/ }).click()
  }

  async function search(words) {
    await app.panel.getByLabel('Search everything').fill(words)
  }

  before(async () => {
    await world.call('mcp.save', { name: 'notes', ...realServer('memory') })
    await world.call('mcp.test', { name: 'notes' })
    await world.call('scene.save', { name: 'gardening', description: 'Prune roses and repot ferns', skills: [] })
    await world.call('scene.save', { name: 'sailing', description: 'Boats' })
  })
  afterEach(() => assert.deepEqual(app.errors.splice(0), []))

  test('Settings opens on Everywhere, and a narrow change offers to apply everywhere', async () => {
    const panel = await app.openPanel('MCP', { isEverywhere: true })
    await panel.getByRole('button', { name: 'Everywhere', pressed: true }).waitFor()
    await button('This conversation', panel).click()
    await panel.getByRole('switch', { name: 'notes' }).click()
    await button('Apply everywhere').click()
    await app.page.getByText('notes: off everywhere').waitFor()
    assert.equal((await world.call('mcp.list')).items.find(({ name }) => name === 'notes').state, 'off')
    await world.call('history.undo')
  })

  test('a draft that comes back says so, can be discarded, and is not saved over a renamed item', async () => {
    await app.openPanel('Scenes')
    await edit('sailing')
    await description().fill('Half a thought')
    await press('Escape')
    await edit('sailing')
    await app.dialog.getByText('These are your unsaved edits from earlier.').waitFor()
    assert.equal(await description().inputValue(), 'Half a thought')
    await button('Discard them').click()
    assert.equal(await description().inputValue(), 'Boats')

    await description().fill('Too late')
    await world.call('scene.rename', { name: 'sailing', to: 'rowing' })
    await app.panel.getByText('rowing', { exact: true }).waitFor()
    await button('Save', app.dialog).click()
    await app.dialog.getByText(/renamed or deleted elsewhere/).waitFor()
    assert.equal(await description().inputValue(), 'Too late')
    await button('Cancel', app.dialog).click()
    assert.equal((await world.call('scene.list')).total, 2)
  })

  test("the draft of a project's skill does not come back for another project's namesake", async () => {
    const editIn = async (project) => {
      await app.chooseForSetUp('Go to another project')
      await app.dialog.getByLabel('Title or folder').fill(project)
      await button(new RegExp(`^Project: .*${project}$`), app.dialog).click()
      await app.panel.getByText(`Of ${project}`).waitFor()
      await edit('deploy')
      await description().and(app.page.locator(':enabled')).waitFor()
    }
    for (const project of ['north', 'south']) {
      writeSkill(world.site, `${project}/.dsh/skills`, 'deploy', `Of ${project}`)
      const layer = { workspace: join(world.site.root, project) }
      await world.call('switch.set', { layer, kind: 'skill', ids: ['fern-0'], state: 'off' })
    }
    await app.openPanel('Skills')
    await editIn('north')
    await description().fill('For the north alone')
    await press('Escape')
    await editIn('south')
    assert.equal(await description().inputValue(), 'Of south')
    await press('Escape')
    await editIn('north')
    assert.equal(await description().inputValue(), 'For the north alone')
    await button('Cancel', app.dialog).click()
    await button('This conversation', app.panel).click()
  })

  test('a list that failed asks again by itself', async () => {
    const cut = (route) => (route.request().postDataJSON().op === 'persona.list' ? route.abort() : route.fallback())
    await app.page.route('**/dsh-toolroom/api', cut)
    await app.openPanel('Subagents')
    await button('Try again').waitFor()
    await app.page.unroute('**/dsh-toolroom/api')
    await app.panel.getByText('No subagents yet').waitFor()
    assert.match(app.errors.splice(0).join(), /ERR_FAILED/)
  })

  /** Holds back the answers to an operation, until the function that it gives is called. */
  async function delay(op) {
    const { promise, resolve } = Promise.withResolvers()
    await app.page.route('**/dsh-toolroom/api', async (route) => {
      if (route.request().postDataJSON().op === op) await promise
      await route.continue()
    })
    return () => (resolve(), app.page.unrouteAll({ behavior: 'wait' }))
  }

  test('what is pasted cannot be added before its own preview has come', async () => {
    await button('Add server', await app.openPanel('MCP')).click()
    const [box, add] = [app.dialog.getByLabel('Paste a configuration'), button(/^Add$/, app.dialog)]
    await box.fill('npx -y seen-mcp')
    await add.and(app.page.locator(':enabled')).waitFor()
    const answer = await delay('mcp.preview')
    await box.fill('npx -y unseen-mcp')
    assert.ok(await add.isDisabled())
    await answer()
    await add.and(app.page.locator(':enabled')).waitFor()
    await button('Cancel', app.dialog).click()
  })

  test('work that ends after Escape does not close the next dialog', async () => {
    const answer = await delay('scene.duplicate')
    await button('More for gardening', await app.openPanel('Scenes')).click()
    await app.page.getByRole('menuitem', { name: 'Duplicate' }).click()
    await app.dialog.getByLabel('Name').fill('copied')
    await press('Enter')
    await press('Escape')
    await edit('gardening')
    await answer()
    await app.panel.getByText('copied', { exact: true }).waitFor()
    await button('Cancel', app.dialog).click()
    await world.call('scene.remove', { name: 'copied' })
  })

  test('search counts the rest, finds tools and settings, and lands on the row', async () => {
    await search('about ferns')
    await button('4 more…').waitFor()
    for (const [words, title] of [
      ['fern-11', 'fern-11'],
      ['delete_relations', 'delete_relations'],
      ['minimal mode', 'Also in minimal mode'],
    ]) {
      await search(words)
      await app.panel.locator('.tr-finding').getByText(title).first().click()
      await eventually(async () => assert.ok((await focusedRow()).startsWith(title), title))
    }
  })

  test('the Overview names a failed server and leads to it, and each MCP row of DSH has its own title', async () => {
    await world.call('mcp.save', { name: 'typo', command: 'no-such-command-anywhere' })
    await world.call('mcp.restart', { name: 'typo' })
    await app.openPanel('Overview')
    await button('Show: typo is not running').click()
    await app.panel.getByRole('tab', { name: 'MCP', selected: true }).waitFor()
    await world.call('mcp.remove', { name: 'typo' })
    await app.openPanel('Overview')
    await button(/^Undo: .*typo/, app.panel.getByRole('list', { name: 'Changes' }))
      .first()
      .waitFor()
    await app.openPanel('DSH plugins')
    for (const name of ['row-one', 'row-two']) await app.panel.locator('strong', { hasText: name }).waitFor()
    await app.closePanel()
  })

  test('the Overview says that a source has changed, shows the difference, and updates', async () => {
    const tides = async () => (await world.call('skill.list', { query: 'tides' })).items[0].description
    writeClaudePlugin(world.site, 'harbour')
    await world.call('import.apply', { path: join(world.site.root, 'harbour') })
    world.site.write('harbour/skills/tides/SKILL.md', '---\nname: tides\ndescription: NEW-TABLES\n---\nRead them.')
    await app.openPanel('Overview')
    await button('Show: Changed at their source: harbour').click()
    await button(/^Review/, app.dialog).click()
    await app.dialog.getByText('+description: NEW-TABLES').waitFor()
    assert.doesNotMatch(await app.dialog.innerText(), /digest|No newline/)
    await app.shoot('update')
    await button(/^Update/, app.dialog).click()
    await eventually(async () => assert.equal(await tides(), 'NEW-TABLES'))
    await world.call('history.undo')
    assert.equal(await tides(), 'TIDE-TABLES')
    await app.open()
  })

  test('a message leaves the search box of the full page free', async () => {
    await app.page.locator('.tr-sidebar-button').click()
    await app.openPanel('Skills')
    await app.panel.getByRole('switch', { name: 'fern-0' }).click()
    await button('Undo').waitFor()
    const [box, toast] = await Promise.all(
      [app.panel.getByLabel('Search everything'), app.page.locator('.tr-toast:popover-open')].map((it) =>
        it.boundingBox(),
      ),
    )
    assert.ok(toast.y > box.y + box.height || toast.y + toast.height < box.y)
    await button('Undo').click()
    await app.closePanel()
  })

  test('"/tools" that was left in the chat box is not sent to the model', async () => {
    await app.composer.click()
    await app.page.keyboard.type('/tools')
    await app.page.getByRole('option', { name: 'Memories' }).waitFor()
    await press('Escape')
    await press('Enter')
    await app.composer.fill('')
    await app.send('SAY time to prune the roses and repot the ferns')
    await app.page.getByText('time to prune the roses and repot the ferns', { exact: true }).waitFor()
    assert.ok(world.model.requests.every(({ texts }) => !texts.includes('/tools')))
  })

  test('the chip suggests a scene, adds a second, shows edits, and No scene means none', async () => {
    await button('Enter gardening?').click()
    await button('Scene: gardening').click()
    await app.page.getByLabel('Enter rowing as well').click()
    await button(/^Scene: (gardening \+ rowing|rowing \+ gardening)/).waitFor()
    const layer = { session: world.model.requests.find(({ purpose }) => purpose === 'turn').sessionId }
    await world.call('switch.set', { layer, kind: 'skill', ids: ['fern-1'], state: 'off' })
    await world.call('scene.enter', { name: 'rowing', layer: { workspace: world.site.workspace } })
    await button(/^Scene: .*Unsaved edits: 1/).click()
    await app.shoot('chip-two-scenes')
    await app.page.getByRole('menuitemradio', { name: 'No scene' }).click()
    await app.page.getByText(/Dropped the edits to fern-1/).waitFor()
    await button('Scene: No scene').waitFor()
  })
})
