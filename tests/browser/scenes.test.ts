import assert from 'node:assert/strict'
import { dirname } from 'node:path'
import { test } from 'node:test'
import { useApp } from '../support/browser.ts'
import { OLD_HOST, realServer } from '../support/site.ts'
import { eventually } from '../support/wait.ts'
import { onHosts, serversOf, toolCall } from '../support/world.ts'

onHosts('scenes in the browser', { hosts: [OLD_HOST] }, (world) => {
  const app = useApp(world)

  test('make a scene in the panel, enter it from the chip, send a message', async () => {
    await world.call('mcp.save', { name: 'files', ...realServer('filesystem', world.site.workspace) })
    await world.call('mcp.save', { name: 'notes', ...realServer('memory') })
    const panel = await app.openPanel('Scenes')
    await panel.getByRole('button', { name: 'New scene' }).click()
    await app.dialog.getByLabel('Name').fill('coding')
    await app.dialog.getByRole('switch', { name: 'Choose MCP servers' }).click()
    await app.dialog.getByLabel('files', { exact: true }).check()
    // The ticks outlast the domain's switch.
    for (const _ of ['off', 'on']) await app.dialog.getByRole('switch', { name: 'Choose MCP servers' }).click()
    await app.shoot('scene-editor')
    await app.dialog.getByRole('button', { name: 'Save' }).click()
    await panel.getByRole('listitem').filter({ hasText: 'coding' }).waitFor()
    await app.shoot('scenes')
    await app.closePanel()

    await app.page.getByRole('button', { name: 'Scene: No scene' }).click()
    await app.shoot('chip')
    await app.page.getByRole('menuitemradio', { name: 'coding' }).click()
    await app.page.getByRole('button', { name: 'Scene: coding' }).waitFor()
    await app.send('SAY all set')
    await app.page.getByText('all set', { exact: true }).waitFor()
    assert.deepEqual(serversOf(world.model.requests.find(({ purpose }) => purpose === 'turn')), ['files'])
    assert.deepEqual(app.errors, [])
  })

  test('the chip lists a subagent at work, and stops it', async () => {
    await world.call('persona.save', { name: 'clerk', body: 'ROLE-clerk' })
    await world.call('switch.set', { kind: 'persona', ids: ['clerk'], state: 'on' })
    await app.send(toolCall('subagent_manager_run', { agent: 'clerk', task: 'SLEEP 600000', background: true }))
    await app.page.getByRole('button', { name: /^Allow/ }).click()
    await app.page.getByRole('button', { name: 'Scene: coding · At work: clerk' }).click()
    const asked = await eventually(
      () => world.model.requests.find((it) => /ROLE-clerk/.test(it.system)) ?? assert.fail(),
    )
    await app.shoot('chip-run')
    await app.page.getByRole('menuitem', { name: 'Stop clerk' }).click()
    await app.page.getByRole('button', { name: 'Scene: coding', exact: true }).waitFor()
    await eventually(() => assert.ok(asked.isClosed))
  })

  test('a scene that was picked before the workspace goes along to it, and does not stay behind', async () => {
    const button = (name) => app.page.getByRole('button', { name, exact: true })
    async function chooseWorkspace(name) {
      await button('Choose workspace').click()
      await app.page.getByRole('menu').getByText(name, { exact: true }).click()
      await button('Choose workspace').getByText(name).waitFor()
    }
    await world.host.rpc('workspace.create', { path: dirname(world.site.write('orchard/README', '')) })
    await world.call('scene.save', { name: 'pruning' })
    await button('New session').last().click()
    await button('Choose workspace').waitFor()
    await app.page.getByRole('button', { name: /^Scene: / }).click()
    await app.page.getByRole('menuitemradio', { name: 'pruning' }).click()
    await button('Scene: pruning').waitFor()
    const users = async () => (await world.call('scene.list')).items.find(({ name }) => name === 'pruning').usedBy
    const [picked] = await users()
    await chooseWorkspace('orchard')
    await eventually(async () => assert.notDeepEqual(await users(), [picked]))
    await button('Scene: pruning').waitFor()
    assert.equal((await users()).length, 1)
  })

  test('the panel speaks Chinese, errors included', async () => {
    await app.open({ language: 'zh', theme: 'dark' })
    const panel = await app.openPanel('场景')
    await panel.getByRole('button', { name: '新建场景' }).click()
    await app.dialog.getByLabel('名称').fill('a/b')
    await app.dialog.getByRole('button', { name: '保存' }).click()
    await app.dialog.getByRole('alert').getByText('不能用作名称').waitFor()
    await app.shoot('scenes-zh-dark')
    assert.deepEqual(app.errors, [])
  })
})
