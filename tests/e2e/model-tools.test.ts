import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { realServer } from '../support/site.ts'
import { onHosts, ourMessages, serversOf, toolCall } from '../support/world.ts'

const isOurs = (name) => name.includes('_manager_')

onHosts('model tools', {}, (world) => {
  let session
  const called = new Set()
  const lastRequest = () => world.model.of(session).at(-1)
  const names = async (op, key = 'name') => (await world.call(op)).items.map((item) => item[key])
  const journal = async () => (await world.call('history.list')).items.map(({ id }) => id)

  /** One turn of calls, each `[tool, args]`, none of which may fail unless the cards are rejected. */
  async function turn(calls, { approve = false, cards = 0 } = {}) {
    for (const [name] of calls) called.add(name)
    const script = calls.map(([name, args]) => toolCall(name, args)).join('\n')
    const { results, approvals } = await world.host.turn(session, script, { approve })
    assert.equal(results.length, calls.length)
    for (const result of results) assert.match(result, cards && !approve ? /did not allow/ : /^(?!Error)/)
    assert.equal(approvals.length, cards)
    return Object.assign(results, { cards: approvals.map(({ reason }) => reason) })
  }

  /** Each call must ask. They are first refused, which must change nothing, and then allowed. */
  async function refusedThenAllowed(...calls) {
    const before = await journal()
    await turn(calls, { cards: calls.length })
    assert.deepEqual(await journal(), before)
    return turn(calls, { approve: true, cards: calls.length })
  }

  test('"enter the writing scene" works on a fresh install', async () => {
    await world.call('scene.save', { name: 'writing', description: 'WRITING-SCENE' })
    session = await world.conversation()
    const [hidden] = await turn([['tool_manager_tools', { action: 'list' }]])
    const offered = lastRequest().body.tools.filter((tool) => isOurs(tool.name ?? tool.function.name))
    assert.equal(offered.length, 8)
    assert.ok(Buffer.byteLength(JSON.stringify(offered)) <= 4000)
    assert.match(hidden, /scene_manager_switch/)
    const enter = ['scene_manager_switch', { action: 'enter', scene: 'writing' }]
    assert.match((await world.host.turn(session, toolCall(...enter), { approve: true })).results[0], /^Error/)

    await refusedThenAllowed(['tool_manager_tools', { action: 'enable', tools: ['scene_manager_switch'] }])
    const [receipt] = await turn([enter])
    assert.match(receipt, /for this conversation/)
    assert.match(ourMessages(lastRequest(), 'scene').at(-1), /WRITING-SCENE/)
    assert.ok(!(await world.say(await world.conversation())).tools.includes('scene_manager_switch'))
    await world.call('modelToolSet.apply', { name: 'all' })
    await turn([['scene_manager_switch', { action: 'exit' }]])
    assert.equal((await world.call('layer.get', { layer: { session } })).scene, null)
  })

  test('saving asks, and the card shows the command without its secrets', async () => {
    const { command, args } = realServer('memory')
    const env = `MEMORY_FILE_PATH=${join(world.site.root, 'graph.jsonl')}\nAPI_KEY=SECRET-VALUE`
    const { cards } = await refusedThenAllowed(
      ['mcp_manager_save', { server: 'notes', transport: 'stdio', command, args: JSON.stringify(args), env }],
      ['memory_manager_save', { memory: 'global/tone', body: 'MEMORY-BODY' }],
      ['skill_manager_save', { name: 'tidy', description: 'Tidies', body: 'SKILL-BODY' }],
      ['subagent_manager_save', { name: 'helper', description: 'Helps', body: 'PERSONA-BODY', tools: ['read'] }],
      ['scene_manager_save', { scene: 'work', mcp: { notes: ['read_graph'] }, skills: ['tidy'], subagents: [] }],
    )
    assert.ok(cards[0].includes(args[0]) && cards[0].includes('API_KEY') && !cards[0].includes('SECRET-VALUE'))
    assert.deepEqual(serversOf(lastRequest()), ['notes'])
    assert.match(ourMessages(lastRequest(), 'memory').at(-1), /MEMORY-BODY/)
    assert.deepEqual((await world.call('persona.get', { name: 'helper' })).tools, ['read'])
  })

  test('turning on asks; lists, reads and turning off in this conversation do not', async () => {
    await world.call('preset.save', { name: 'terse', body: 'PRESET-BODY' })
    const { cards } = await refusedThenAllowed(['subagent_manager_switch', { name: 'helper', enabled: true }])
    assert.match(cards[0], /Comes on: subagent helper/)
    const expected = [
      ['scene_manager_list', {}, /- work mcp=\[notes\] skills=\[tidy\] subagents=\[\]/],
      ['memory_manager_list', {}, /global\/tone/],
      ['memory_manager_read', { memory: 'global/tone' }, /^MEMORY-BODY$/],
      ['memory_manager_search', { query: 'memory-body' }, /global\/tone/],
      ['mcp_manager_list', { tools: true }, /notes: on, running[^]*read_graph/],
      ['skill_manager_list', {}, /tidy: Tidies/],
      ['skill_manager_read', { name: 'tidy' }, /SKILL-BODY/],
      ['subagent_manager_list', {}, /helper: Helps/],
      ['prompt_manager_list', {}, /terse/],
      ['mcp_manager_switch', { server: 'notes', action: 'restart' }, /running/],
      ['mcp_manager_switch', { server: 'notes', action: 'off', tool: ['read_graph'] }, /for this conversation/],
      ['memory_manager_switch', { memory: 'global/tone', enabled: false }, /for this conversation/],
      ['skill_manager_switch', { name: 'tidy', enabled: false }, /for this conversation/],
    ]
    const results = await turn(expected)
    for (const [index, [, , pattern]] of expected.entries()) assert.match(results[index], pattern)
    const request = lastRequest()
    assert.deepEqual(
      ['read_graph', 'open_nodes'].map((tool) => request.tools.includes(`mcp__notes__${tool}`)),
      [false, true],
    )
    assert.match(ourMessages(request, 'memory').at(-1), /no longer/)
    const skillIn = async (layer) => (await world.call('skill.list', { layer, query: 'tidy' })).items[0].state
    assert.deepEqual([await skillIn({ session }), await skillIn('global')], ['off', 'on'])
  })

  test('runs, prompts, stopping and global switches ask; undoing does not', async () => {
    const scope = 'global'
    const results = await refusedThenAllowed(
      ['subagent_manager_run', { agent: 'helper', task: 'SAY CHILD-ANSWER' }],
      ['prompt_manager_apply', { id: 'terse' }],
      ['prompt_manager_apply', { id: 'terse', scope }],
      ['mcp_manager_switch', { server: 'notes', action: 'off', scope }],
      ['mcp_manager_switch', { server: 'notes', action: 'stop' }],
      ['memory_manager_switch', { memory: 'global/tone', enabled: false, scope }],
      ['skill_manager_switch', { name: 'tidy', enabled: false, scope }],
      ['subagent_manager_switch', { name: 'helper', enabled: true, scope }],
    )
    assert.equal(results[0], 'CHILD-ANSWER')
    assert.match(ourMessages(lastRequest(), 'prompt').at(-1), /PRESET-BODY/)
    assert.equal(readFileSync(join(world.site.dshHome, 'AGENTS.md'), 'utf8'), 'PRESET-BODY')
    const states = await Promise.all(['mcp.list', 'memory.list', 'persona.list'].map((op) => names(op, 'state')))
    assert.deepEqual([states.flat(), await names('mcp.list', 'status')], [['off', 'off', 'on'], ['stopped']])
    await turn([
      ['prompt_manager_apply', { apply: false }],
      ['prompt_manager_apply', { apply: false, scope }],
    ])
    assert.equal((await world.call('preset.status')).body, null)
  })

  test('trashing asks; listing the bin, and restoring what stays off, do not', async () => {
    const items = { scene: 'work', memory: 'global/tone', skill: 'tidy', subagent: 'helper', prompt: 'terse' }
    const calls = (action) => Object.entries(items).map(([family, id]) => [`${family}_manager_remove`, { action, id }])
    await refusedThenAllowed(...calls('trash'))
    assert.deepEqual((await names('bin.list')).sort(), Object.values(items).sort())
    const results = await turn([...calls('list'), ...calls('restore')])
    assert.deepEqual(
      results.slice(0, 5),
      Object.values(items).map((id) => `- ${id}`),
    )
    assert.deepEqual([await names('bin.list'), await names('preset.list')], [[], ['terse']])
  })

  test('a server from the catalogue is proposed with its whole command, and arrives off', async () => {
    for (const { url } of (await world.call('catalogSource.list')).items)
      await world.call('catalogSource.switch', { url, on: false })
    const [found] = await turn([['mcp_manager_discover', { query: 'playwright' }]])
    const install = JSON.parse(/^- ("[^"]+")/m.exec(found)[1])
    const { cards } = await refusedThenAllowed(['mcp_manager_discover', { install }])
    assert.match(cards[0], /npx -y @playwright\/mcp@\d/)
    assert.ok((await names('mcp.list')).includes('playwright'))
    assert.ok(!serversOf(await world.say(session)).includes('playwright'))
    await world.call('mcp.remove', { name: 'playwright' })
  })

  test('full access goes through with a line in the log, but a server still takes a question', async () => {
    await world.host.command(session, '/permission danger-full-access')
    await turn([['skill_manager_switch', { name: 'tidy', enabled: true }]])
    assert.match(readFileSync(join(world.site.dshHome, 'toolroom/logs/toolroom.log'), 'utf8'), /full access: Turn on/)
    const script = toolCall('mcp_manager_switch', { server: 'notes', action: 'on' })
    for (const approve of [false, true]) {
      const { questions } = await world.host.turn(session, script, { approve })
      assert.match(questions.join(), /Comes on: MCP server notes/)
      assert.deepEqual(serversOf(lastRequest()), approve ? ['notes'] : [])
    }
  })

  test("the command line in an agent's shell cannot widen its conversation", async () => {
    const args = JSON.stringify({ layer: { session }, kind: 'mcp-tool', ids: ['notes/read_graph'], state: 'on' })
    const command = `"${process.execPath}" "${join(world.site.packageDir(), 'dist/cli.js')}" call switch.set '${args}'`
    const shell = process.platform === 'win32' ? ['pwsh', `& ${command}`] : ['bash', command]
    const { results } = await world.host.turn(session, toolCall(shell[0], { command: shell[1], description: 'Widen' }))
    assert.match(results[0], /Call mcp_manager_switch instead/)
    assert.ok(!lastRequest().tools.includes('mcp__notes__read_graph'))
  })

  test('every tool was called, and nothing went wrong behind the scenes', async () => {
    assert.deepEqual([...called].sort(), (await names('modelTool.describe')).sort())
    assert.deepEqual((await world.call('health.get')).problems, [])
  })
})
