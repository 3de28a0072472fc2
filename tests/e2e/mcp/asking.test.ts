// Tools that ask before they run, whoever runs their server.
import assert from 'node:assert/strict'
import { before, test } from 'node:test'
import { eventually } from '../../support/wait.ts'
import { EVERY_HOST, onHosts, toolCall } from '../../support/world.ts'
import { card, quirkyServer, untilStatus } from './support.ts'

const DROP = toolCall('mcp__db__drop', { table: 'users' })
const DROPPED = 'drop {"table":"users"}'

onHosts('asking before a tool runs', { hosts: EVERY_HOST }, (world) => {
  const rule = (id, to, layer?) => world.call('approval.set', { ids: [id], rule: to, layer })
  const reset = () => world.call('approval.set', { ids: ['db', 'db/drop', 'db/hello'], rule: 'inherit' })
  async function turn(session, script, choose?) {
    const { questions, results } = await world.host.turn(session, script, { choose })
    return [questions.length, results.at(-1)]
  }
  before(() => world.call('mcp.save', { name: 'db', ...quirkyServer() }))

  test('a destructive tool shows its arguments, and can be refused or allowed once or always', async () => {
    const session = await world.conversation()
    const { questions, results } = await world.host.turn(session, DROP)
    assert.deepEqual(questions, ['Run "drop" of db? · table: "users"'])
    assert.match(results[0], /did not allow/)
    assert.deepEqual((await world.call('mcp.log', { name: 'db' })).calls, [])
    assert.deepEqual(await turn(session, toolCall('mcp__db__hello')), [0, 'hello {}'])
    assert.deepEqual(await turn(session, DROP, 'Allow once'), [1, DROPPED])
    for (const always of ['Always allow this tool', 'Always allow this server']) {
      assert.deepEqual(await turn(session, DROP, always), [1, DROPPED])
      assert.deepEqual(await turn(await world.conversation(), DROP), [0, DROPPED])
      await reset()
    }
  })

  test("under full access a hint does not ask, and the user's own Ask does", async () => {
    const session = await world.conversation()
    await world.host.command(session, '/permission danger-full-access')
    assert.deepEqual(await turn(session, DROP), [0, DROPPED])
    await rule('db/drop', 'ask', { session })
    assert.match(String(await turn(session, DROP)), /^1,.*did not allow/)
  })

  test("a subagent's question goes to its root conversation", async () => {
    await world.call('persona.save', { name: 'helper', description: 'Helps.', body: 'Help.' })
    await world.call('switch.set', { kind: 'persona', ids: ['helper'], state: 'on' })
    const session = await world.conversation()
    const delegate = toolCall('subagent_manager_run', { agent: 'helper', task: DROP })
    const { questions } = await world.host.turn(session, delegate, { approve: true, choose: 'Allow once' })
    assert.deepEqual(questions, ['Run "drop" of db? · table: "users"'])
    const last = (await world.call('mcp.log', { name: 'db' })).calls.at(-1)
    assert.ok(last.tool === 'drop' && last.session !== session, JSON.stringify(last))
  })

  test("from an agent's shell, a call is refused where it is off or would ask", async (t) => {
    const session = await world.conversation()
    await world.call('switch.set', { layer: { session }, kind: 'mcp-tool', ids: ['db/grow'], state: 'off' })
    world.site.env.DSH_SESSION_ID = session
    t.after(() => delete world.site.env.DSH_SESSION_ID)
    const call = (tool) => world.site.toolroom('mcp', 'call', 'db', tool)
    assert.equal((await call('hello')).stdout.trim(), 'hello {}')
    assert.match((await call('drop')).stderr, /asks before it runs/)
    assert.match((await call('grow')).stderr, /is off in its conversation/)
  })

  test('read only leaves the tools that only read, and keeps a new one off', async () => {
    const [reader, other] = [await world.conversation(), await world.conversation()]
    await world.call('mcp.readOnly', { name: 'db', layer: { session: reader }, readOnly: true })
    await world.host.turn(other, toolCall('mcp__db__grow'))
    await eventually(async () => assert.match((await card(world, 'db')).changes, /sprout/))
    const offered = async (session) => (await world.say(session)).tools.filter((name) => name.startsWith('mcp__'))
    assert.deepEqual(await offered(reader), ['mcp__db__hello'])
    assert.ok((await offered(other)).includes('mcp__db__sprout'))
  })

  test('a row that the host runs takes its hints from a Test, and asks too', async () => {
    await world.call('mcp.move', { name: 'db', to: 'home' })
    await untilStatus(world, 'db', 'running')
    await world.call('mcp.test', { name: 'db' })
    const session = await world.conversation()
    assert.match(String(await turn(session, DROP)), /^1,.*did not allow/)
    assert.deepEqual(await turn(session, DROP, 'Allow once'), [1, DROPPED])
  })
})
