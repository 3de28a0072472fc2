import assert from 'node:assert/strict'
import { appendFileSync, existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { writeClaudePlugin } from '../support/claude-plugin.ts'
import { realServer } from '../support/site.ts'
import { eventually } from '../support/wait.ts'
import { onHosts, serversOf, toolCall } from '../support/world.ts'

onHosts('bundles and repositories', {}, (world) => {
  test("a plugin's skill, command, agent and server work after one import, and go off as one", async () => {
    writeClaudePlugin(world.site, 'harbour')
    const path = join(world.site.root, 'harbour')
    await world.call('import.apply', { path, turnOn: true })
    rmSync(path, { recursive: true })
    const session = await world.conversation()
    await eventually(async () => assert.deepEqual(serversOf(await world.say(session)), ['logbook']))
    assert.match((await world.say(session)).text, /TIDE-TABLES/)
    assert.match((await world.say(session, '/berth the Albatross')).text, /FIND-A-BERTH for the Albatross\./)
    const run = toolCall('subagent_manager_run', { agent: 'pilot', task: 'SAY steered' })
    assert.deepEqual((await world.host.turn(session, run, { approve: true })).results, ['steered'])
    assert.ok(world.model.requests.some(({ system }) => system.includes('ROLE-PILOT')))

    await world.call('switch.set', { kind: 'bundle', ids: ['harbour'], state: 'off' })
    const request = await world.say(await world.conversation())
    assert.deepEqual(serversOf(request), [])
    assert.doesNotMatch(request.text, /TIDE-TABLES|pilot/)
  })

  test("an update restarts a bundle's server on its new code", async () => {
    const [path, mark] = ['ferry', 'started-anew'].map((name) => join(world.site.root, name))
    writeClaudePlugin(world.site, 'ferry')
    world.site.write('ferry/.claude-plugin/plugin.json', '{"name": "ferry"}')
    await world.call('import.apply', { path, turnOn: true })
    const session = await world.conversation()
    await eventually(async () => assert.deepEqual(serversOf(await world.say(session)), ['ferry-logbook']))
    appendFileSync(join(path, 'server.mjs'), `;(await import('node:fs')).writeFileSync(${JSON.stringify(mark)}, '')`)
    await world.call('import.apply', { path })
    await eventually(async () => assert.ok((await world.say(session)) && existsSync(mark)))
    await world.call('bundle.remove', { name: 'ferry' })
  })

  test("a repository's server runs only after consent, and a changed command asks again", async () => {
    const declare = (...args) =>
      world.site.write('workspace/.mcp.json', JSON.stringify({ mcpServers: { local: realServer('memory', ...args) } }))
    const offered = async () => serversOf(await world.say(await world.conversation()))
    const layer = { workspace: world.site.workspace }
    declare()
    assert.deepEqual(await offered(), [])
    const { digest } = await world.call('repository.preview', { layer })
    await world.call('repository.accept', { layer, digest })
    await eventually(async () => assert.deepEqual(await offered(), ['local']))
    declare('--changed')
    await offered()
    assert.equal((await world.call('repository.get', { layer })).status, 'changed')
    const { items } = await world.call('mcp.list', { layer })
    assert.deepEqual(items.find(({ name }) => name === 'local').definition.args, realServer('memory').args)
  })
})
