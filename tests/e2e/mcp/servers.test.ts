import assert from 'node:assert/strict'
import { chmodSync, existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { before, test } from 'node:test'
import { connect } from '../../support/client.ts'
import { OLD_HOST, realServer } from '../../support/site.ts'
import { eventually } from '../../support/wait.ts'
import { EVERY_HOST, onHosts, ourMessages, serversOf, toolCall, World } from '../../support/world.ts'
import { card, filesWith, LONG_TOOL, oddServer, pidOf, serveEverything, untilGone, untilStatus } from './support.ts'

function prepare({ site }) {
  chmodSync(site.write('dsh/.credentials.yaml', 'STORED_BY_HOST: from-credentials\n'), 0o600)
}

onHosts('stored MCP servers', { prepare, hosts: EVERY_HOST }, (world) => {
  // What does not depend on the host's version runs on one of them.
  const onOneHost = world.version === OLD_HOST ? test : () => {}
  const remove = (...names) => Promise.all(names.map((name) => world.call('mcp.remove', { name })))
  let a, b
  before(async () => {
    a = await world.conversation()
    b = await world.conversation()
  })

  test('a pasted snippet gives working tools over stdio and HTTP, and an outage shows', async (t) => {
    const web = await serveEverything('streamableHttp')
    t.after(web.stop)
    const mcpServers = {
      'Every Thing': { ...realServer('everything'), env: { PLAIN: '${input:key}' } },
      web: { url: `${web.url}?key=PLANTED-URL`, headers: { 'X-Key': 'PLANTED-HEADER' }, note: 'WEB-NOTE' },
    }
    const picks = [{ index: 0, answers: { '${input:key}': 'PLANTED-ENV' } }, { index: 1 }]
    const { added } = await world.call('mcp.import', { text: JSON.stringify({ mcpServers }), picks })
    assert.deepEqual(added, ['Every-Thing', 'web'])
    const tested = await world.call('mcp.test', { name: 'web' })
    assert.ok(tested.connected && tested.tools.some(({ name }) => name === 'echo'), tested.problem)

    for (const name of added) void world.reply('mcp.restart', { name })
    for (const name of added) await untilStatus(world, name, 'running')
    const echo = (server) => toolCall(`mcp__${server}__echo`, { message: server })
    const { results } = await world.host.turn(a, added.map(echo).join('\n'))
    assert.deepEqual(results, ['Echo: Every-Thing', 'Echo: web'])
    assert.match(ourMessages(world.model.of(a).at(-1), 'mcp').at(-1), /- web \(connected\): WEB-NOTE/)

    await world.call('scene.save', { name: 'noted', notes: { web: 'SCENE-NOTE' } })
    assert.match(
      ourMessages(await world.say(await world.conversation('noted')), 'mcp')[0],
      /web \(connected\): SCENE-NOTE/,
    )

    await web.stop()
    await world.host.turn(a, echo('web'))
    const down = await untilStatus(world, 'web', 'failed', /Could not connect.*refused/)
    assert.equal(down.toolCount, tested.tools.length)
    assert.match(ourMessages(await world.say(a), 'mcp').at(-1), /- web \(connected before, now down/)
    await remove(...added)
  })

  test('a card is connected only after a handshake, and otherwise says why not', async () => {
    await world.call('mcp.save', { name: 'typo', command: 'npxx', args: ['--token', 'PLANTED-ARG'] })
    await world.call('mcp.save', { name: 'toolless', ...oddServer('toolless') })
    await world.say(a)
    await untilStatus(world, 'typo', 'failed', /Command not found: npxx/)
    assert.equal((await untilStatus(world, 'toolless', 'running')).toolCount, 0)
    await remove('typo', 'toolless')
  })

  test('one process serves all; it is labelled when down, restarts, and stops when nobody wants it', async () => {
    const obstacle = join(world.site.root, 'obstacle')
    await world.call('mcp.save', { name: 'odd', ...oddServer('odd', obstacle), env: { ODD_KEY: 'PLANTED-KEY' } })
    const first = await pidOf(world, a, 'odd')
    assert.equal(await pidOf(world, b, 'odd'), first)

    world.site.write('obstacle', '')
    process.kill(first)
    await untilStatus(world, 'odd', 'failed', /exit code 7[^]*cannot start with key ••••••$/)
    assert.match(ourMessages(await world.say(a), 'mcp').at(-1), /- odd \(connected before, now down/)
    rmSync(obstacle)
    await world.call('switch.set', { layer: { session: b }, kind: 'mcp', ids: ['odd'], state: 'off' })
    await world.call('mcp.restart', { name: 'odd' })
    await untilStatus(world, 'odd', 'running')
    const second = await pidOf(world, a, 'odd')
    const off = await world.say(b)
    assert.deepEqual([serversOf(off), off.tools.includes('read_mcp_resource')], [[], false])
    assert.doesNotMatch(off.system, /INSTRUCTIONS-OF-odd/)

    await world.call('switch.set', { kind: 'mcp', ids: ['odd'], state: 'off' })
    await untilGone(second)
    assert.equal((await untilStatus(world, 'odd', 'stopped')).toolCount, 3)
  })

  test('a muted tool is hidden and refused, whatever its name, also after a rename', async () => {
    await world.call('switch.set', { kind: 'mcp', ids: ['odd'], state: 'on' })
    const ids = ['odd/b__c', `odd/${LONG_TOOL}`]
    await world.call('switch.set', { layer: { session: a }, kind: 'mcp-tool', ids, state: 'off' })
    await world.call('mcp.rename', { name: 'odd', to: 'o__d' })
    const ours = ({ tools }) => tools.filter((name) => name.startsWith('mcp__'))
    await world.call('switch.set', { layer: { session: b }, kind: 'mcp', ids: ['o__d'], state: 'inherit' })
    const all = ours(await world.say(b))
    const muted = all.filter((name) => name !== 'mcp__o__d__pid')
    assert.equal(muted.length, 2)
    const { results } = await world.host.turn(a, muted.map((name) => toolCall(name)).join('\n'))
    assert.deepEqual(ours(world.model.of(a).at(-1)), ['mcp__o__d__pid'])
    assert.deepEqual(
      results.map((result) => result.slice(0, 5)),
      ['Error', 'Error'],
    )
    await remove('o__d')
  })

  test("a variable takes its value from the host's credentials", async () => {
    await world.call('mcp.save', { name: 'keyed', ...oddServer('${STORED_BY_HOST}') })
    assert.match((await world.host.turn(a, toolCall('mcp__keyed__pid'))).results[0], / from-credentials$/)
    await remove('keyed')
  })

  onOneHost('a server that uses the workspace folder runs once in each', async () => {
    await world.call('mcp.save', { name: 'here', ...oddServer('${workspaceFolder}') })
    const elsewhere = join(world.site.root, 'other folder')
    mkdirSync(elsewhere)
    const ask = async (session) => (await world.host.turn(session, toolCall('mcp__here__pid'))).results[0]
    const answers = [await ask(a), await ask(b), await ask(await world.host.create(elsewhere))]
    assert.equal(answers[0], answers[1])
    assert.ok(answers[0].endsWith(world.site.workspace) && answers[2].endsWith(elsewhere), answers.join())
    await remove('here')
  })

  onOneHost('an SSE server works', async (t) => {
    const old = await serveEverything('sse')
    t.after(old.stop)
    await world.call('mcp.save', { name: 'old', transport: 'sse', url: `${old.url}?key=PLANTED-SSE` })
    await world.call('mcp.restart', { name: 'old' })
    await untilStatus(world, 'old', 'running')
    assert.deepEqual((await world.host.turn(a, toolCall('mcp__old__echo', { message: 'hi' }))).results, ['Echo: hi'])
    await remove('old')
  })

  onOneHost('a server that hangs holds up one turn, and 50 adds from two hosts are all kept', async (t) => {
    const started = join(world.site.root, 'started')
    const hang = `require('fs').writeFileSync(process.argv[1], ''); process.stdin.resume()`
    await world.call('mcp.save', { name: 'hang', command: process.execPath, args: ['-e', hang, started] })
    const other = Object.assign(new World(world.version), { process: await world.site.boot() })
    t.after(() => other.stop())
    other.host = await connect(other.process.url)
    assert.ok(!existsSync(started), 'a boot started a server')
    await world.say(a)
    await world.say(b)
    assert.equal((await card(world, 'hang')).status, 'connecting')
    await remove('hang')

    const save = (name, n) => [world, other][n % 2].call('mcp.save', { name, command: 'x', env: { K: `v-${name}-` } })
    const names = Array.from({ length: 50 }, (_, n) => `s${n}`)
    await Promise.all([...names, 'twice', 'twice'].map(save))
    assert.deepEqual(
      (await other.call('mcp.list')).items.map(({ name }) => name),
      [...names, 'twice'].toSorted(),
    )
    const secrets = readFileSync(join(world.site.dshHome, 'toolroom/secrets.json'), 'utf8')
    for (const name of names) assert.ok(secrets.includes(`v-${name}-`), name)
  })

  test('no planted secret is in the log, or in any file but the secrets file', async () => {
    await eventually(() => assert.deepEqual(filesWith(world, 'PLANTED'), ['secrets.json']))
    assert.doesNotMatch(world.process.log(), /PLANTED|cannot start with key/)
    assert.doesNotMatch(JSON.stringify(world.model.requests), /PLANTED/)
  })
})
