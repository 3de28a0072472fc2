import assert from 'node:assert/strict'
import { afterEach, test } from 'node:test'
import { quirkyServer } from '../e2e/mcp/support.ts'
import { useApp, withWorkspaceDouble } from '../support/browser.ts'
import { OLD_HOST, realServer } from '../support/site.ts'
import { eventually } from '../support/wait.ts'
import { onHosts } from '../support/world.ts'

function prepare(world) {
  withWorkspaceDouble(world)
  for (const name of ['pdf', 'review', 'slides']) {
    world.site.write(`dsh/skills/${name}/SKILL.md`, `---\nname: ${name}\ndescription: About ${name}\n---\nDo it.`)
  }
}

onHosts('managing from the chat box', { prepare }, (world) => {
  const app = useApp(world)
  const row = (name) => app.page.locator('[role=option][id*=toolroom]').filter({ hasText: name })
  const highlighted = () => app.page.locator('[role=option][aria-selected=true]')
  const chip = (name) => app.page.getByRole('button', { name: `Scene: ${name}` })
  const draft = () => app.composer.evaluate((box) => (box.value ?? box.innerText).trim())
  const press = (key) => app.page.keyboard.press(key)
  const shoot = (name) => app.shoot(`${name}-${world.version}`)

  async function type(text) {
    await app.page.locator('[data-composer-card] [data-phase]').click()
    await press('ControlOrMeta+a')
    await press('Backspace')
    await app.page.keyboard.type(text)
  }

  /** For text that a click follows. DSH 0.2 shows one key's rows until it has the next key's, and drops a click on them. */
  async function insert(text) {
    await type('')
    await eventually(async () => assert.equal(await draft(), ''))
    await app.page.keyboard.insertText(text)
  }

  async function conversationLayer() {
    return (await world.call('layer.list')).items.find(({ layer }) => layer.session).layer
  }

  afterEach(() => assert.deepEqual(app.errors, []))

  test('two clicks enter a scene, and picking it again leaves it', async () => {
    await world.call('scene.save', { name: 'Work', description: 'The day job' })
    await type('/')
    await row(/Scenes.*now: none/).click()
    await row('Work').click()
    await chip('Work').waitFor()
    await row(/Work.*In use/).click()
    await chip('No scene').waitFor()
    await (
      world.version === OLD_HOST
        ? row('Back')
        : app.page.locator('[data-trigger-menu]').getByRole('button', { name: 'Tools' })
    ).click()
    await row(/Skills.*3 on \/ 0 off/).waitFor()
    await shoot('menu')
  })

  test('the keyboard toggles a skill, and the menu stays open on its row', async () => {
    await row('Skills').click()
    await app.page.mouse.move(0, 0)
    await highlighted().filter({ hasText: 'This whole source' }).waitFor()
    await press('ArrowDown')
    await press('ArrowDown')
    await press('Enter')
    await highlighted()
      .filter({ hasText: /review.*Off/ })
      .waitFor()
    await app.page.getByText('review: off for this conversation').waitFor()
    await shoot('menu-skills')
    assert.match(await highlighted().textContent(), /review/)
    await app.page.keyboard.type('sli')
    await row('review').waitFor({ state: 'detached' })
    await highlighted().filter({ hasText: 'slides' }).waitFor()
    await press('Enter')
    await row(/slides.*Off/).waitFor()
    await row('Done').click()
    await eventually(async () => assert.equal(await draft(), ''))
    await eventually(async () => {
      const { items } = await world.call('skill.list', { layer: await conversationLayer() })
      assert.deepEqual(
        items.filter(({ state }) => state === 'off').map(({ name }) => name),
        ['review', 'slides'],
      )
    })
  })

  test('a typed command answers before the first message too', async () => {
    await type('/scene nowhere')
    await press('Enter')
    await app.page
      .getByRole('alert')
      .getByText(/nowhere/)
      .waitFor()
  })

  test('one row switches a whole skill source, and Undo takes it back', async () => {
    await type('/skills:')
    await row(/This whole source.*On/).click()
    await row(/pdf.*Off/).waitFor()
    await app.page.getByRole('button', { name: 'Undo' }).click()
    await app.page.getByText(/^Undid/).waitFor()
    assert.equal(await draft(), '')
    await type('/skills:')
    await row(/pdf.*On/).waitFor()
  })

  test("a skill switched while the host's menu waits for its skills shows there", async () => {
    const layer = await conversationLayer()
    const set = (id, state) => world.call('switch.set', { layer, kind: 'skill', ids: [id], state })
    const isSkillList = (url) => /skills?[./]list/.test(url.pathname)
    const released = Promise.withResolvers()
    let asked = 0
    await app.page.route(isSkillList, async (route) => {
      asked++
      await released.promise
      await route.continue().catch(() => {})
    })
    await set('pdf', 'off')
    // The page keeps its list until it has heard of the change.
    await eventually(async () => {
      await type('/sli')
      assert.ok(asked > 0)
    })
    const before = asked
    // Another skill, as a switch that is taken back at once is no change to announce.
    await set('slides', 'on')
    await eventually(() => assert.ok(asked > before, 'the page asks again'))
    released.resolve()
    await app.page.locator('[role=option][id*=-skill-]').filter({ hasText: 'slides' }).waitFor()
    await app.page.unroute(isSkillList)
    await set('pdf', 'on')
    await set('slides', 'off')
  })

  test('servers, subagents, prompts and memories are switched there too', async () => {
    await world.call('mcp.save', { name: 'notes', ...realServer('memory') })
    await world.call('persona.save', { name: 'critic', body: 'Find faults.' })
    await world.call('preset.save', { name: 'terse', body: 'Be brief.' })
    await world.call('memory.save', { scene: 'global', name: 'tea', body: 'Likes oolong.' })
    for (const [domain, name, summary] of [
      ['MCP servers', 'notes', '0 on / 1 off'],
      ['Subagents', 'critic', '1 on / 0 off'],
      ['Prompts', 'terse', 'now: terse'],
      ['Memories', 'tea', '0 on / 1 off'],
    ]) {
      await insert('/tools')
      await row(domain).click()
      await row(name).click()
      await app.page.locator('.tr-toast').getByText(name).waitFor()
      await type('/tools')
      await row(domain).filter({ hasText: summary }).waitFor()
    }
  })

  test('a failed write flips back and says why, and the chip shows the lock', async () => {
    await world.call('layer.lock', { layer: await conversationLayer() })
    await insert('/skills:pdf')
    await row(/pdf.*On/).click()
    await row(/pdf.*On.*locked/).waitFor()
    assert.match(await row(/pdf.*On.*locked/).innerText(), /conversation “Untitled \(\w{6}\)”, which is locked/)
    await press('Escape')
    await press('Enter')
    await chip('No scene · locked').click()
    await app.page.getByRole('menuitem', { name: 'Unlock' }).click()
    await chip('No scene · locked').waitFor({ state: 'detached' })
    await world.call('layer.pin', { layer: await conversationLayer(), pinned: false })
  })

  test("a quick prompt fills the composer, sends nothing, and leaves Enter to the host's command", async () => {
    await world.call('quickPrompt.save', { name: 'goal', body: 'Sum it up.\nBe brief.' })
    await type('/')
    await row('goal').waitFor()
    await app.page.keyboard.type('goal')
    await row('Scenes').waitFor({ state: 'detached' })
    await row('goal').waitFor()
    assert.match(await highlighted().getAttribute('id'), /-command-/)
    await row('goal').click()
    await eventually(async () => assert.match(await draft(), /^Sum it up\.\n+Be brief\.$/))
    assert.deepEqual(world.model.requests, [])
  })

  test("a server's prompt fills the composer too, after asking for its arguments", async () => {
    await world.call('mcp.save', { name: 'helper', ...quirkyServer() })
    await world.call('mcp.test', { name: 'helper' })
    await eventually(async () => {
      await insert('/greet')
      await row('helper/greet').click({ timeout: 2000 })
    })
    await eventually(async () => assert.equal(await draft(), 'Please greet me.'))
    await insert('/helper/rev')
    await row('helper/review').click()
    await app.dialog.getByLabel('file').fill('a.ts')
    await press('Enter')
    await eventually(async () => assert.equal(await draft(), 'Please review a.ts.'))
    assert.deepEqual(world.model.requests, [])
    await world.call('mcp.remove', { name: 'helper' })
  })

  test('the chip marks a wanted server that is down', async () => {
    await world.call('mcp.save', {
      name: 'broken',
      transport: 'stdio',
      command: process.execPath,
      args: ['-e', 'process.exit(1)'],
    })
    await type('SAY hello')
    await press('Enter')
    await chip('No scene · Not running: broken').click()
    await shoot('chip-down')
    assert.deepEqual(await app.accessibilityFaults(), [])
    await app.page.getByRole('menuitem', { name: 'Not running: broken' }).click()
    await app.page.locator('.tr-page').getByRole('tab', { name: 'MCP', selected: true }).waitFor()
    await shoot('page')
    if (world.version === OLD_HOST) await press('Escape')
    else {
      await app.openPanel('DSH plugins')
      await app.panel.getByRole('button', { name: "DSH's plugin page" }).click()
      await app.page.getByRole('button', { name: 'Add plugin' }).waitFor()
      await app.page.getByRole('navigation', { name: 'Global panels' }).getByText('Tools').click()
      await app.panel.waitFor()
      await app.page.getByRole('treeitem').last().click()
    }
    await app.panel.waitFor({ state: 'detached' })
  })

  test('each part has its own switch, and the skill commands start off', async () => {
    async function flip(...names) {
      await type('')
      await (await app.openPanel('Host')).getByRole('button', { name: 'In the chat box' }).click()
      for (const [name, checked] of names) {
        await app.panel.getByRole('switch', { name, checked: !checked }).click()
        await app.panel.getByRole('switch', { name, checked }).waitFor()
      }
      await app.closePanel()
    }
    const command = (name) => app.page.locator('[role=option][id*=-command-]').filter({ hasText: name })

    await flip(['Tools in the / menu', false], ['Scene chip', false], ['The /scene', false], ['skill commands', true])
    await app.page.locator('.tr-chip').waitFor({ state: 'detached' })
    await type('/')
    await row('goal').waitFor()
    await command('skill-browse').waitFor()
    assert.deepEqual([await row('Scenes').count(), await command(/^scene/).count()], [0, 0])
    for (const [line, reply] of [
      ['/skill-remove pdf', 'pdf: off for this conversation'],
      ['/skill-search pdf', '○ pdf'],
      ['/skill-introduce review', 'review: on for this conversation'],
      ['/skill-list', '● review'],
      ['/skill-browse', '○ slides'],
    ]) {
      await type(line)
      // Without an argument the host's menu is still open. That of 0.2 ignores Enter while it shows the last key's rows.
      if (!line.includes(' ')) {
        await highlighted().getByText(line.slice(1)).waitFor()
        await press('Escape')
        await highlighted().waitFor({ state: 'detached' })
      }
      await press('Enter')
      await app.page.getByText(reply).first().waitFor()
      await eventually(async () => assert.equal(await draft(), ''))
    }

    await flip(['Tools in the / menu', true], ['Scene chip', true], ['The /scene', true], ['Quick prompts', false])
    await type('/')
    await row('Scenes').waitFor()
    assert.equal(await row('goal').count(), 0)
    await type('')
  })

  test('the token is asked for once, and then serves the chip, the menu and typed commands', async () => {
    await world.call('access.set', { token: 'open sesame' })
    await chip('No scene').click()
    await app.page.getByRole('menuitemradio', { name: 'Work' }).click()
    await app.dialog.getByLabel('Access token', { exact: true }).fill('open sesame')
    await press('Enter')
    await chip('Work').waitFor()
    await type('/scene off')
    await press('Enter')
    await chip('No scene').waitFor()
    await shoot('command')
    await insert('/scenes:')
    await row('Work').click()
    await chip('Work').waitFor()
  })
})
