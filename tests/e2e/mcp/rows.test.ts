import assert from 'node:assert/strict'
import { appendFileSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { before, test } from 'node:test'
import { NEW_HOST } from '../../support/site.ts'
import { eventually } from '../../support/wait.ts'
import { EVERY_HOST, onHosts, toolCall } from '../../support/world.ts'
import { card, filesWith, LONG_TOOL, oddServer, pidOf, untilGone, untilStatus } from './support.ts'

const row = (id, config, more = '') =>
  `    - id: row-${id} # about ${id}\n      name: '@deepseek-ai/dsh-mcp-client'\n${more}      config: ${JSON.stringify({ serverName: id, ...config })}\n`

const ROWS = [
  '# my rows\n- insert:\n',
  row('a', { ...oddServer('a'), env: { ODD_KEY: 'PLANTED-ROW' } }),
  row('typo', { transport: 'stdio', command: 'npxx' }),
  row('toolless', oddServer('toolless')),
  row('spare', oddServer('LABEL'), '      disabled: true\n').replace('"LABEL"', `!!js "'computed-' + 6 * 7"`),
].join('')

function prepare({ site }) {
  site.write('dsh/cordis.patch.yml', ROWS)
  // Any row from outside the two patch files is treated as a bundle's.
  appendFileSync(join(site.root, 'offline.patch.yml'), `- insert:\n${row('a__b', oddServer('bundled'))}`)
}

onHosts('MCP servers in patch files', { prepare, hosts: EVERY_HOST }, (world) => {
  const file = (...path) => readFileSync(join(world.site.dshHome, ...path, 'cordis.patch.yml'), 'utf8')
  const toolsOf = ({ tools }) =>
    tools
      .filter((name) => name.startsWith('mcp__'))
      .map((name) => name.slice(5, 20))
      .toSorted()
  let a, b
  before(async () => {
    await untilStatus(world, 'a', 'running')
    await untilStatus(world, 'a__b', 'running')
    a = await world.conversation()
    b = await world.conversation()
  })

  test('each row is listed with its origin and its true status', async () => {
    await untilStatus(world, 'typo', 'failed', /Command not found: npxx/)
    await untilStatus(world, 'toolless', 'running')
    const { items } = await world.call('mcp.list')
    assert.deepEqual(
      items.map(({ name, origin, state, toolCount }) => `${name} ${origin} ${state} ${toolCount}`),
      ['a home on 3', 'a__b bundle on 3', 'spare home off null', 'toolless home on 0', 'typo home on null'],
    )
  })

  test('rows and their tools are switched per conversation, and no file is written', async () => {
    const layer = { session: a }
    await world.call('switch.set', { layer, kind: 'mcp', ids: ['a__b', 'typo', 'toolless'], state: 'off' })
    await world.call('switch.set', { layer, kind: 'mcp-tool', ids: [`a/${LONG_TOOL}`], state: 'off' })
    const read = (server) => toolCall('read_mcp_resource', { server, uri: 'odd://1' })
    const script = [toolCall('mcp__a__b__c'), toolCall('mcp__a__b__pid'), read('a'), read('a__b')]
    const { results } = await world.host.turn(a, script.join('\n'))
    const [inA, inB] = [world.model.of(a)[0], await world.say(b)]
    assert.deepEqual([toolsOf(inA), toolsOf(inB).length], [['a__b__c', 'a__pid'], 6])
    assert.match(results[0], /^\d+ a$/)
    assert.match(results[1], /^Error/)
    assert.equal(file(), ROWS)
    if (world.version !== NEW_HOST) return
    assert.match(results[2], /RESOURCE-OF-a/)
    assert.match(results[3], /^Error.*off in this conversation/)
    assert.match(inA.system, /INSTRUCTIONS-OF-a/)
    assert.doesNotMatch(inA.system, /INSTRUCTIONS-OF-bundled|a__b|toolless/)
    assert.match(inB.system, /INSTRUCTIONS-OF-bundled/)
    await world.call('switch.set', { layer, kind: 'mcp', ids: ['a'], state: 'off' })
    const bare = await world.say(a)
    assert.deepEqual(
      bare.tools.filter((name) => /^mcp__|_mcp_resource/.test(name)),
      [],
    )
    assert.doesNotMatch(bare.system, /MCP resource servers/)
  })

  test('a disabled row that one conversation wants runs as a private copy, expressions and all', async () => {
    await world.call('switch.set', { layer: { session: a }, kind: 'mcp', ids: ['spare'], state: 'on' })
    assert.match((await world.host.turn(a, toolCall('mcp__spare__pid'))).results[0], /computed-42/)
    assert.ok(!(await world.say(b)).tools.includes('mcp__spare__pid'))
    assert.ok((await world.call('mcp.test', { name: 'spare' })).connected)
  })

  test('an edit is loaded by the host, and one that it rejects is rolled back', async () => {
    await world.call('mcp.save', { name: 'a', args: oddServer('edited').args })
    const edited = ROWS.replace('.mjs","a"]', '.mjs","edited"]')
    assert.equal(file(), edited)
    await untilStatus(world, 'a', 'running')
    assert.match((await world.host.turn(b, toolCall('mcp__a__pid'))).results[0], / edited$/)

    const reply = await world.reply('mcp.save', { name: 'typo', failOnStartupError: true })
    assert.deepEqual([reply.error?.code, file()], ['patch.rejected', edited])
  })

  test('a row that is off everywhere cannot be called by its old name after a rename', async () => {
    await world.call('switch.block', { kind: 'mcp', ids: ['a'], blocked: true })
    for (const [from, to] of [
      ['a', 'renamed'],
      ['renamed', 'a'],
    ]) {
      const renaming = world.call('mcp.rename', { name: from, to })
      await eventually(() => assert.match(file(), new RegExp(`serverName": ?"${to}\\b`)))
      const { results } = await world.host.turn(b, [from, to].map((name) => toolCall(`mcp__${name}__pid`)).join('\n'))
      for (const result of results) assert.match(result, /^Error/)
      await renaming
      await untilStatus(world, to, 'running')
    }
    await world.call('switch.block', { kind: 'mcp', ids: ['a'], blocked: false })
  })

  test('a row restarts, moves into the store and out to the profile, and works at each stop', async () => {
    const pids = [await pidOf(world, b, 'a')]
    const steps = [
      ['mcp.restart', {}],
      ['mcp.move', { to: 'store' }],
      ['mcp.move', { to: 'profile' }],
    ]
    for (const [op, args] of steps) {
      await world.call(op, { name: 'a', ...args })
      if (args.to === 'store') await eventually(() => assert.deepEqual(filesWith(world, 'PLANTED'), ['secrets.json']))
      else await untilStatus(world, 'a', 'running')
      await untilGone(pids.at(-1))
      pids.push(await pidOf(world, b, 'a'))
    }
    assert.equal((await card(world, 'a')).origin, 'profile')
    assert.match(file('profiles', 'web'), /^# Your patch layer[^]*PLANTED-ROW/)
    assert.deepEqual((await world.call('health.get')).problems, [])
  })
})
