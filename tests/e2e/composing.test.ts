import assert from 'node:assert/strict'
import { before, test } from 'node:test'
import { realServer } from '../support/site.ts'
import { eventually } from '../support/wait.ts'
import { onHosts, serversOf, toolCall } from '../support/world.ts'

onHosts('scenes that add up and equipped personas', {}, (world) => {
  const asked = (text) =>
    world.model.requests.findLast((it) => it.system.includes('ROLE-clerk') && it.text.includes(text))

  before(async () => {
    for (const name of ['code', 'data']) {
      await world.call('mcp.save', { name, ...realServer('memory') })
      await world.call('scene.save', { name, mcp: [name] })
    }
    await world.call('persona.save', { name: 'clerk', body: 'ROLE-clerk', equipment: { mcp: ['data'] } })
    await world.call('switch.set', { kind: 'persona', ids: ['clerk'], state: 'on' })
  })

  test('two scenes add up, and each can be left on its own', async () => {
    const session = await world.conversation()
    await world.host.command(session, '/scene code data')
    await eventually(async () => assert.deepEqual(serversOf(await world.say(session)), ['code', 'data']))
    await world.call('scene.leave', { layer: { session }, name: 'code' })
    assert.deepEqual(serversOf(await world.say(session)), ['data'])
  })

  test('a persona gets a server that its parent lacks', async () => {
    const session = await world.conversation('code')
    await world.host.turn(session, toolCall('subagent_manager_run', { agent: 'clerk', task: 'SAY filed' }), {
      approve: true,
    })
    assert.deepEqual(serversOf(asked('SAY filed')), ['code', 'data'])
    assert.deepEqual(serversOf(await world.say(session)), ['code'])
  })

  test('a run in the background is listed while it works, and can be stopped', async () => {
    const session = await world.conversation('code')
    const run = toolCall('subagent_manager_run', { agent: 'clerk', task: 'SLEEP 600000\nSAY LATE', background: true })
    await world.host.turn(session, run, { approve: true })
    const { sessionId: id } = await eventually(() => asked('SAY LATE') ?? assert.fail('not started'))
    assert.deepEqual((await world.call('chat.chip', { layer: { session } })).runs, [{ id, persona: 'clerk' }])
    const stranger = await world.reply('persona.stop', { session: await world.conversation(), id })
    assert.deepEqual([stranger.ok, asked('SAY LATE').isClosed], [false, undefined])
    await world.call('persona.stop', { session, id })
    await eventually(() => assert.ok(asked('SAY LATE').isClosed))
    await eventually(async () => assert.equal((await world.call('persona.runs', { session })).total, 0))
  })

  test('a background run reports back, and takes a follow-up as the same persona, after a restart too', async () => {
    const session = await world.conversation('code')
    const run = toolCall('subagent_manager_run', { agent: 'clerk', task: 'SAY FIRST-ANSWER', background: true })
    await world.host.turn(session, run, { approve: true })
    const child = await eventually(() => asked('FIRST-ANSWER').sessionId)
    const reports = (request) =>
      request.texts.filter((text) => text.includes('FIRST-ANSWER') && !text.includes('SAY FIRST'))
    await eventually(() => assert.ok(reports(world.model.of(session).at(-1)).length > 0))
    await eventually(async () => assert.equal((await world.call('persona.runs', { session })).total, 0))

    await world.restart()
    // The hosts name the child's id differently.
    const { tools } = (await world.say(session)).body
    const tool = tools.map((it) => it.function ?? it).find(({ name }) => name === 'send_message')
    const idKey = Object.keys((tool.parameters ?? tool.input_schema).properties).find((key) => key.endsWith('id'))
    await world.host.turn(session, toolCall('send_message', { [idKey]: child, message: 'SAY SECOND' }), {
      approve: true,
    })
    await eventually(() =>
      assert.deepEqual([asked('SAY SECOND').sessionId, serversOf(asked('SAY SECOND'))], [child, ['code', 'data']]),
    )
  })
})
