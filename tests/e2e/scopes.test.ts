import assert from 'node:assert/strict'
import { mkdirSync, readFileSync, rmSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { before, test } from 'node:test'
import { realServer } from '../support/site.ts'
import { memoriesOf, onHosts, ourMessages, serversOf, toolCall } from '../support/world.ts'

onHosts('scopes, locks and memories', {}, (world) => {
  let a, b, elsewhere, otherWorkspace

  const setOf = async (session) => {
    const request = await world.say(session)
    return [...serversOf(request), ...memoriesOf(request)]
  }
  const sets = () => Promise.all([a, b, elsewhere].map(setOf))
  const scope = (depth) => world.call('settings.set', { scope: depth })
  const [CODING, WRITING, PLAIN] = [['files', 'coding/note'], ['写作/note'], ['plain/note']]

  before(async () => {
    await world.call('mcp.save', { name: 'files', ...realServer('filesystem', world.site.workspace) })
    for (const [name, mcp] of Object.entries({ coding: ['files'], 写作: [], plain: [] })) {
      await world.call('scene.save', { name, mcp })
      await world.call('memory.save', { scene: name, name: 'note', body: `About ${name}` })
    }
    mkdirSync((otherWorkspace = join(world.site.root, 'other project')))
    await world.call('scene.enter', { name: 'plain' })
    await world.call('scene.enter', { name: '写作', layer: { workspace: world.site.workspace } })
    a = await world.conversation('coding')
    b = await world.conversation()
    elsewhere = await world.host.create(otherWorkspace)
  })

  test('each Scope setting leaves its layers in use, and the deeper ones come back whole', async () => {
    assert.deepEqual(await sets(), [CODING, WRITING, PLAIN])
    await scope('workspace')
    assert.deepEqual(await sets(), [WRITING, WRITING, PLAIN])
    await scope('global')
    assert.deepEqual(await sets(), [PLAIN, PLAIN, PLAIN])
    await scope('workspace')
    assert.deepEqual(await setOf(a), WRITING)
    await scope('conversation')
    assert.deepEqual(await sets(), [CODING, WRITING, PLAIN])
  })

  test('a change from the chat goes to the layer that the Scope setting names', async () => {
    await scope('workspace')
    const { layer } = await world.call('scene.enter', { name: 'coding', layer: { chat: elsewhere } })
    assert.equal(layer.workspace.toLowerCase(), otherWorkspace.toLowerCase())
    const neighbour = await world.host.create(otherWorkspace)
    assert.deepEqual([await setOf(neighbour), await setOf(b)], [CODING, WRITING])
    await world.call('history.undo')
    assert.deepEqual(await setOf(neighbour), PLAIN)
    await scope('conversation')
  })

  test("a fork starts with a copy of its source's layer, and goes its own way", async () => {
    const fork = await world.fork(a)
    assert.deepEqual(await setOf(fork), CODING)
    await world.call('scene.leave', { layer: { session: fork } })
    assert.deepEqual([await setOf(fork), await setOf(a)], [WRITING, CODING])
  })

  test('a hand edit shows by the next turn, once, and again after /compact', async () => {
    const edited = Buffer.from('\ufeff“Heron”译作“苍鹭”。\r\n', 'utf16le')
    const sentBefore = ourMessages(await world.say(b, `SAY ok\n${'filler '.repeat(3000)}`), 'memory').length
    world.site.write('dsh/toolroom/memories/写作/note.md', edited)
    await world.say(b)
    const messages = ourMessages(await world.say(b), 'memory')
    assert.equal(messages.length, sentBefore + 1)
    assert.ok(messages.at(-1).includes('## 写作/note\n“Heron”译作“苍鹭”。\n</system-reminder>'))
    assert.equal((await world.host.command(b, '/compact')).kind, 'success')
    assert.deepEqual(ourMessages(await world.say(b), 'memory'), messages.slice(-1))
    assert.deepEqual(readFileSync(join(world.site.dshHome, 'toolroom/memories/写作/note.md')), edited)
  })

  test('so does an edit of the same size to a memory or a skill that has long been unchanged', async () => {
    const session = await world.conversation()
    for (const [age, word] of [
      [2, 'heron'],
      [1, 'egret'],
    ]) {
      const files = {
        'memories/写作/bird.md': `Say ${word}.`,
        'skills/bird/SKILL.md': `---\nname: bird\ndescription: Spots the ${word}\n---\nLook up.`,
      }
      const then = new Date(Date.now() - age * 86_400_000)
      for (const [path, text] of Object.entries(files))
        utimesSync(world.site.write(`dsh/toolroom/${path}`, text), then, then)
      const request = await world.say(session)
      assert.ok(ourMessages(request, 'memory').at(-1).includes(`Say ${word}.`))
      assert.ok(request.texts.some((text) => text.includes(`Spots the ${word}`)))
      assert.deepEqual(ourMessages(await world.say(session)), ourMessages(request))
    }
    for (const path of ['memories/写作/bird.md', 'skills/bird'])
      rmSync(join(world.site.dshHome, 'toolroom', path), { recursive: true })
  })

  test('the model sees only the description of a listed-only memory, and can read the rest', async () => {
    const session = await world.conversation()
    await world.call('memory.save', { scene: 'global', name: 'release', description: 'How to release', body: 'STEP-1' })
    await world.call('switch.set', { kind: 'memory', ids: ['global/release'], state: 'on-demand' })
    const { text } = await world.say(session)
    assert.ok(text.includes('- global/release: How to release') && !text.includes('STEP-1'))
    const { results } = await world.host.turn(session, toolCall('memory_manager_read', { memory: 'global/release' }))
    assert.match(results[0], /STEP-1/)
    rmSync(join(world.site.dshHome, 'toolroom/memories/global/release.md'))
  })

  test('a lock binds HTTP, the command line and the model, and outer changes pass it by', async () => {
    const layer = { session: a }
    await world.call('switch.set', { layer, kind: 'model-tool', ids: ['scene_manager_switch'], state: 'on' })
    await world.call('layer.lock', { layer })
    assert.equal((await world.reply('scene.leave', { layer })).error.code, 'layer.locked')
    const edit = JSON.stringify({ scene: 'coding', name: 'note', body: 'changed' })
    const { stdout } = await world.site.toolroom('call', 'memory.save', edit)
    assert.equal(JSON.parse(stdout).error.code, 'layer.locked')
    const turn = await world.host.turn(a, toolCall('scene_manager_switch', { action: 'exit' }), { approve: true })
    assert.match(turn.results[0], /locked/)

    await world.call('memory.save', { scene: 'global', name: 'later', body: 'Added meanwhile' })
    assert.deepEqual(await setOf(a), CODING)
    await world.call('layer.unlock', { layer })
    assert.deepEqual(await setOf(a), ['files', 'coding/note', 'global/later'])
    assert.deepEqual((await world.call('health.get')).problems, [])
  })
})
