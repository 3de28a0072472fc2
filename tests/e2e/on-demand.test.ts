import assert from 'node:assert/strict'
import { join } from 'node:path'
import { before, test } from 'node:test'
import { continues, schemaBytes } from '../support/request-bytes.ts'
import { realServer } from '../support/site.ts'
import { eventually } from '../support/wait.ts'
import { EVERY_HOST, onHosts, ourMessages, serversOf, toolCall } from '../support/world.ts'

const SUM = 'mcp__demo__get-sum'
const search = (query) => toolCall('tool_search', { query })

// A plugin with a policy of its own, as a user might have: it asks before one tool and refuses another.
const POLICY = `export const inject = ['tools']
export function apply(ctx) {
  ctx.on('tools/pre-execute', (exec, next) => exec.name.endsWith('__echo') ? { kind: 'ask', reason: 'POLICY-ASKS' } : next())
  ctx.tools.guard(({ name }) => name.endsWith('__get-env') ? 'POLICY-REFUSES' : undefined)
}`

function prepare({ site }) {
  for (const [name, description] of [
    ['tide-times', 'Tells when the tide is high'],
    ['knots', 'Explains how to tie a rope'],
  ]) {
    site.write(`dsh/skills/${name}/SKILL.md`, `---\nname: ${name}\ndescription: ${description}\n---\nBODY-OF-${name}\n`)
  }
  const policy = { id: 'policy', name: site.writePlugin('policy.mjs', POLICY) }
  const env = { MEMORY_FILE_PATH: join(site.root, 'graph.jsonl') }
  const config = { serverName: 'graph', ...realServer('memory'), env }
  const row = { id: 'graph', name: '@deepseek-ai/dsh-mcp-client', config }
  site.write('dsh/cordis.patch.yml', JSON.stringify([{ insert: [policy, row] }], null, 2))
}

onHosts('tools and skills on demand', { prepare, hosts: EVERY_HOST }, (world) => {
  let searcher
  const set = (layer, kind, ids, state) => world.call('switch.set', { layer, kind, ids, state })
  const status = async () => (await world.call('mcp.list')).items.find(({ name }) => name === 'demo').status
  const itemOf = async (session, id) =>
    (await world.call('context.get', { layer: { session } })).items.find((item) => item.id === id)

  before(() => world.call('mcp.save', { name: 'demo', ...realServer('everything') }))

  test('with nothing on demand there is no search, and the view tells what the model got', async () => {
    await world.call('memory.save', { scene: 'global', name: '风格', body: '回答要简短。' })
    const session = await world.conversation()
    const request = await world.say(session)
    assert.deepEqual([serversOf(request), request.tools.includes('tool_search')], [['demo', 'graph'], false])
    const view = await world.call('context.get', { layer: { session } })
    assert.equal(view.parts.find(({ part }) => part === 'mcp').bytes, schemaBytes(request))
    assert.deepEqual(
      view.messages.map(({ text }) => text),
      ourMessages(request),
    )
  })

  test('a server on demand is a line of summary, and is not started', async () => {
    await set('global', 'mcp', ['demo', 'graph'], 'on-demand')
    await world.restart()
    searcher = await world.conversation()
    const request = await world.say(searcher)
    assert.deepEqual(
      request.tools.filter((name) => /mcp_(_|resource)|tool_search/.test(name)),
      ['tool_search'],
    )
    assert.match(ourMessages(request, 'on-demand')[0], /- demo \(\d+ tools\): .*\n- graph \(9 tools\): /)
    assert.doesNotMatch(request.system, /Everything/)
    assert.equal(await status(), 'stopped')
  })

  test('a search loads tools for the very next step, in that conversation alone', async () => {
    const script = [toolCall(SUM, { a: 1, b: 1 }), search('add two numbers'), toolCall(SUM, { a: 2, b: 3 })]
    const { results } = await world.host.turn(searcher, script.join('\n'))
    assert.match(results[0], /^Error/)
    assert.match(results[2], /is 5/)
    assert.equal(await status(), 'running')
    const neighbour = await world.conversation()
    assert.match((await world.host.turn(neighbour, toolCall(SUM, { a: 1, b: 1 }))).results[0], /^Error/)
    assert.deepEqual(serversOf(world.model.of(neighbour)[0]), [])
    await eventually(async () => assert.equal((await itemOf(searcher, 'demo/get-sum')).uses, 1))
  })

  test("a server in the host's patch file loads the same way, also for a Chinese query", async () => {
    const read = toolCall('mcp__graph__read_graph')
    const { results } = await world.host.turn(
      await world.conversation(),
      `${read}\n${search('读取整个知识图谱')}\n${read}`,
    )
    assert.match(results[0], /^Error/)
    assert.match(results[2], /"entities"/)
  })

  test("another plugin's approvals and guards hold for a loaded tool", async () => {
    const echo = toolCall('mcp__demo__echo', { message: 'hello' })
    const script = [search('demo/echo demo/get-env'), echo, toolCall('mcp__demo__get-env')].join('\n')
    const session = await world.conversation()
    const refused = await world.host.turn(session, script)
    assert.equal(refused.approvals.length, 1)
    assert.doesNotMatch(refused.results[1], /Echo: hello/)
    assert.match(refused.results[2], /POLICY-REFUSES/)
    assert.match((await world.host.turn(session, echo, { approve: true })).results[0], /Echo: hello/)
  })

  test("a muted tool cannot be found, nor can one outside a persona's limit", async () => {
    const session = await world.conversation()
    await set({ session }, 'mcp-tool', ['demo/get-sum'], 'off')
    const muted = await world.host.turn(session, `${search(SUM)}\n${toolCall(SUM, { a: 1, b: 1 })}`)
    assert.ok(!muted.results[0].includes(SUM))
    assert.match(muted.results[1], /^Error/)

    await world.call('persona.save', { name: 'adder', description: 'Adds', body: 'Add.', tools: [SUM] })
    await set('global', 'persona', ['adder'], 'on')
    const [parent, since] = [await world.conversation(), world.model.requests.length]
    const task = `${search('echo a message, read the graph, or sum two numbers')}\nSAY done`
    await world.host.turn(parent, toolCall('subagent_manager_run', { agent: 'adder', task }), { approve: true })
    const child = world.model.requests.slice(since).filter((r) => r.purpose === 'turn' && r.sessionId !== parent)
    assert.deepEqual(
      child.map(({ tools }) => tools.toSorted()),
      [['tool_search'], [SUM, 'tool_search']],
    )
    await eventually(async () => assert.equal((await itemOf(parent, 'adder')).uses, 1))
  })

  test('a skill on demand leaves the catalog, loads after a search, and answers to its name', async () => {
    const session = await world.conversation()
    await set({ session }, 'skill', ['tide-times', 'knots'], 'on-demand')
    const load = toolCall('skill', { name: 'tide-times' })
    assert.ok(!(await world.say(session)).text.includes('Tells when the tide'))
    const { results } = await world.host.turn(session, `${load}\n${search('when is high tide')}\n${load}`)
    assert.match(results[0], /^Error/)
    assert.match(results[2], /BODY-OF-tide-times/)
    const invoked = await world.say(session, '/knots please')
    assert.deepEqual([invoked.text.includes('BODY-OF-knots'), invoked.text.includes('how to tie')], [true, false])
    for (const id of ['tide-times', 'knots'])
      await eventually(async () => assert.equal((await itemOf(session, id)).uses, 1))
  })

  test('over the allowance things wait by themselves, are hinted at, and load when they are called', async () => {
    const session = await world.conversation()
    await world.call('budget.set', { layer: { session }, tokens: 2000 })
    await world.call('mcp.save', { name: 'files', ...realServer('filesystem', world.site.workspace) })
    await set('global', 'mcp', ['files'], 'off')
    await set({ session }, 'mcp', ['files'], 'on')
    const request = await world.say(session, 'Please move the file, and tie some knots')
    assert.deepEqual(serversOf(request), [])
    assert.match(ourMessages(request, 'on-demand').at(-1), /- files /)
    assert.match(ourMessages(request, 'hint').join(), /mcp__files__move_file/)
    assert.deepEqual((await world.call('context.get', { layer: { session } })).budget.moved, ['files'])

    await world.call('skill.save', { name: 'sails', description: 'Sets sails', body: 'BODY-OF-sails' })
    const script = [toolCall('mcp__files__list_allowed_directories'), toolCall('skill', { name: 'sails' })]
    const { results } = await world.host.turn(session, script.join('\n'))
    assert.match(results.join(), /^Allowed directories[^]*BODY-OF-sails/)
    const { requests } = await eventually(async () => {
      const view = await world.call('context.get', { layer: { session } })
      assert.equal(view.requests.length, 4)
      return view
    })
    assert.deepEqual([requests[2].input, requests[2].cause], [10, 'Tools added: mcp__files__list_allowed_directories'])
  })

  test('switching one skill of a large catalog sends only that', async () => {
    const session = await world.conversation()
    const description = 'Does a long list of things. '.repeat(15)
    for (let n = 0; n < 10; n++) await world.call('skill.save', { name: `long-${n}`, description, body: 'Text' })
    const first = await world.say(session)
    await set({ session }, 'skill', ['long-3'], 'off')
    const second = await world.say(session)
    assert.ok(continues(first, second) && second.text.length < first.text.length + 400)
    assert.match(ourMessages(second, 'skills').join(), /no longer apply: long-3\n/)
    assert.equal(ourMessages(await world.say(session), 'skills').length, 1)
    await world.call('switch.set', {
      kind: 'skill',
      ids: Array.from({ length: 10 }, (_, n) => `long-${n}`),
      state: 'off',
    })
  })

  test('what was loaded survives a restart, and each request only adds to the last', async () => {
    const first = await world.say(searcher)
    const second = await world.say(searcher, toolCall(SUM, { a: 1, b: 2 }))
    assert.ok(continues(first, second))
    await world.restart()
    const third = await world.say(searcher, toolCall(SUM, { a: 3, b: 4 }))
    assert.match(third.texts.at(-1), /is 7/)
    assert.deepEqual([third.body.tools, ourMessages(third)], [second.body.tools, ourMessages(second)])
    assert.deepEqual((await world.call('health.get')).problems, [])
  })
})
