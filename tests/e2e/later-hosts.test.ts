import assert from 'node:assert/strict'
import { test } from 'node:test'
import { catalogOf } from '../support/skills.ts'
import { eventually } from '../support/wait.ts'
import { LATER_HOST, onHosts, serversOf, toolCall } from '../support/world.ts'
import { card, oddServer, untilStatus } from './mcp/support.ts'

function prepare(world) {
  world.addFixture('later-services', { server: oddServer('linear') })
  world.site.write('dsh/cordis.patch.yml', '[]')
  world.site.write('home/.agents/AGENTS.md', 'SHARED-RULES')
}

onHosts('what later hosts add', { prepare, hosts: [LATER_HOST] }, (world) => {
  const off = (session, kind, ...ids) => world.call('switch.set', { layer: { session }, kind, ids, state: 'off' })

  test("the manager's servers, and any other plugin's, are listed and obey a scene", async () => {
    await untilStatus(world, 'linear', 'running')
    const open = await world.conversation()
    assert.deepEqual(serversOf(await world.say(open)), ['lazy', 'linear', 'own'])
    assert.deepEqual([(await card(world, 'linear')).origin, (await card(world, 'own')).toolCount], ['host', 1])

    await world.call('scene.save', { name: 'bare', mcp: [] })
    const closed = await world.conversation('bare')
    const { results } = await world.host.turn(closed, `${toolCall('mcp__linear__pid')}\n${toolCall('mcp__own__peek')}`)
    assert.deepEqual(world.model.of(closed).flatMap(serversOf), [])
    for (const result of results) assert.match(result, /^Error/)
    await world.call('switch.set', { layer: { session: closed }, kind: 'mcp', ids: ['linear'], state: 'on' })
    assert.match((await world.host.turn(closed, toolCall('mcp__linear__pid'))).results[0], /^\d+ linear/)
  })

  test('a server that waits for a sign-in is not shown as running', async () => {
    const config = { serverName: 'gated', ...oddServer('toolless') }
    const row = { id: 'gated', name: '@deepseek-ai/dsh-mcp-client', config }
    world.site.replace('dsh/cordis.patch.yml', JSON.stringify([{ insert: [row] }]))
    for (const name of ['notion', 'gated']) await untilStatus(world, name, 'failed', /Sign in to Notion/)
  })

  test("a muted tool stays off when the server's own loader brings it in", async () => {
    const session = await world.conversation()
    await off(session, 'mcp-tool', 'lazy/drop')
    const { results } = await world.host.turn(session, `${toolCall('mcp__lazy__load')}\n${toolCall('mcp__lazy__drop')}`)
    assert.match(results.join('\n'), /^loaded\nError/)
    assert.ok(!world.model.of(session).at(-1).tools.includes('mcp__lazy__drop'))
    const other = await world.host.turn(await world.conversation(), toolCall('mcp__lazy__drop'))
    assert.deepEqual(other.results, ['DROPPED'])
  })

  test('a skill that a plugin gives to one conversation can be switched off', async () => {
    const session = await world.conversation()
    assert.ok(catalogOf(await world.say(session)).includes('given'))
    await off(session, 'skill', 'given')
    const { results } = await world.host.turn(session, toolCall('skill', { name: 'given' }))
    assert.match(results[0], /^Error/)
    assert.ok(!catalogOf(world.model.of(session).at(-1)).includes('given'))
  })

  test('a preset holds back the second global file too', async () => {
    const [plain, session] = [await world.conversation(), await world.conversation()]
    await world.call('preset.save', { name: 'own', body: 'OWN-RULES' })
    await world.call('preset.use', { name: 'own', layer: { session } })
    assert.match((await world.say(plain)).text, /SHARED-RULES/)
    const { text } = await world.say(session)
    assert.deepEqual([text.includes('OWN-RULES'), text.includes('SHARED-RULES')], [true, false])
  })

  test('a plugin that another depends on is not switched off', async () => {
    const row = (id, source) => ({ id, name: world.site.writePlugin(`${id}.mjs`, source) })
    const insert = [
      row('giver', `export const apply = (ctx) => void ctx.provide('gift', {})`),
      row('taker', `export const inject = ['gift']; export function apply() {}`),
    ]
    await world.restart(() => world.site.write('dsh/cordis.patch.yml', JSON.stringify([{ insert }])))
    assert.equal((await world.reply('plugin.switch', { id: 'giver', on: false })).error?.code, 'plugin.needed')
  })

  test('conversations in a database are listed, and deleting one is refused with the reason', async () => {
    const session = await world.conversation()
    await world.say(session)
    await eventually(async () => assert.ok((await world.call('session.list')).items.some(({ id }) => id === session)))
    await world.call('session.archive', { ids: [session] })
    assert.equal((await world.reply('session.delete', { ids: [session] })).error?.code, 'session.noFiles')
  })
})
