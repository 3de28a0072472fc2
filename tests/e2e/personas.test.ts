import assert from 'node:assert/strict'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { before, test } from 'node:test'
import { eventually } from '../support/wait.ts'
import { EVERY_HOST, onHosts, ourMessages, toolCall } from '../support/world.ts'

const PREDECESSOR = `export const inject = ['tools']
export function apply(ctx) {
  for (const name of ['mcp_manager_list', 'memory_manager_list']) {
    const output = { schema: { type: 'string' }, render: (_, text) => [{ type: 'text', text }] }
    const parameters = { type: 'object', properties: {} }
    ctx.effect(() => ctx.tools.register({ name, description: 'Old', parameters, output, execute: async () => 'OLD-PLUGIN' }))
  }
}`

function prepare({ site }) {
  site.write('workspace/AGENTS.md', 'PROJECT-RULES')
}

onHosts('personas and prompts', { prepare, hosts: EVERY_HOST }, (world) => {
  const runLine = (agent, task = 'SAY done', more = {}) => toolCall('subagent_manager_run', { agent, task, ...more })
  const childrenSince = (since, parent) =>
    world.model.requests.slice(since).filter(({ purpose, sessionId }) => purpose === 'turn' && sessionId !== parent)

  async function persona(name, fields = {}) {
    await world.call('persona.save', { name, body: `ROLE-${name}`, ...fields })
    await world.call('switch.set', { kind: 'persona', ids: [name], state: 'on' })
    return name
  }

  /** Runs a script with every card approved. It gives the turn, and the requests of the children. */
  async function delegate(script, session = parent) {
    const since = world.model.requests.length
    const turn = await world.host.turn(session, script, { approve: true })
    return { ...turn, children: childrenSince(since, session) }
  }

  let parent
  before(async () => {
    parent = await world.conversation()
    await world.say(parent, 'SAY EARLIER-TURN')
    await persona('plain', { output: 'ONE-LINE-ONLY' })
  })

  test('a fresh run gets the frame and the task alone; an inheriting one gets the finished turns too', async () => {
    const { results, children } = await delegate(
      `${runLine('plain', 'SAY A')}\n${runLine('plain', 'SAY B', { inherit: true })}`,
    )
    assert.deepEqual(results, ['A', 'B'])
    for (const child of children) assert.match(child.system, /# Persona: plain[^]*ROLE-plain[^]*- ONE-LINE-ONLY/)
    assert.deepEqual(
      children.map(({ text }) => text.includes('EARLIER-TURN')),
      [false, true],
    )
    const own = world.model.of(parent).at(-1)
    assert.deepEqual(
      children[0].tools.filter((name) => !own.tools.includes(name)),
      [],
    )
    assert.equal(children[0].body.model, own.body.model)
    const listed = JSON.stringify(await world.call('session.list', {}))
    assert.ok(listed.includes(parent) && !listed.includes(children[0].sessionId))
  })

  test('a refused run starts no child', async () => {
    const since = world.model.requests.length
    const { results, approvals } = await world.host.turn(parent, runLine('plain'))
    assert.match(approvals[0].reason, /Run a subagent.*"plain".*SAY done/)
    assert.match(results[0], /did not allow/)
    assert.deepEqual(childrenSince(since, parent), [])
  })

  test("limits hold from the child's first request, for a fork too, and a denied tool is refused", async () => {
    await persona('denier', { toolsDeny: ['write', 'bash', 'subagent'] })
    await persona('typo', { tools: ['raed'] })
    await persona('by-preset', { tools: ['read'], toolsByPreset: { standard: { allow: ['grep'], deny: [] } } })
    const write = toolCall('write', { file_path: join(world.site.workspace, 'x'), content: 'x' })
    const script = [runLine('denier', `${write}\nSAY done`, { inherit: true }), runLine('typo'), runLine('by-preset')]
    const { results, children } = await delegate(script.join('\n'))
    const [denier, refused, typo, byPreset] = children
    assert.deepEqual(
      ['read', 'write', 'bash', 'subagent'].filter((name) => denier.tools.includes(name)),
      ['read'],
    )
    assert.match(refused.texts.at(-1), /^Error.*write/)
    assert.ok(!existsSync(join(world.site.workspace, 'x')))
    assert.deepEqual([typo.tools, byPreset.tools], [[], ['grep']])
    assert.match(results[1], /\[warning\].*raed.*no tools/)
  })

  test("a persona's model and effort come from the host's catalogue, and a failure says why", async () => {
    const own = world.model.of(parent).at(-1).body
    const { models } = await world.call('persona.choices')
    const { provider, model, efforts } = models.find(
      ({ model, efforts }) => model.id !== own.model && efforts.length > 1,
    )
    const effort = efforts.at(-1).id
    await persona('other-model', { provider: provider.id, model: model.id, reasoningEffort: effort })
    await persona('no-provider', { provider: 'nowhere', model: 'x' })
    const { results, children } = await delegate(`${runLine('other-model')}\n${runLine('no-provider')}`)
    const effortOf = (body) => body.reasoning_effort ?? body.output_config?.effort
    assert.notEqual(effortOf(own), effort)
    assert.deepEqual([children[0].body.model, effortOf(children[0].body)], [model.id, effort])
    assert.match(results[1], /nowhere/)
  })

  test('several run at once, and all are cancelled with their parent', async () => {
    const [session, since] = [await world.conversation(), world.model.requests.length]
    const slow = runLine('plain', 'SLEEP 600000\nSAY never')
    const turn = world.host.turn(session, `${slow} && ${slow}`, { approve: true })
    await eventually(() => assert.equal(childrenSince(since, session).length, 2))
    await world.host.cancel(session)
    assert.equal((await turn).reason, 'aborted')
    await eventually(() => assert.ok(childrenSince(since, session).every(({ isClosed }) => isClosed)))
  })

  test('a subagent is refused what needs consent, even under full access', async () => {
    const session = await world.conversation()
    await world.host.command(session, '/permission danger-full-access')
    const save = toolCall('memory_manager_save', { memory: 'global/from-child', body: 'x' })
    const { approvals, children } = await delegate(runLine('plain', `${save}\nSAY done`), session)
    assert.match(children[1].texts.at(-1), /nobody can be asked/)
    assert.deepEqual([approvals, (await world.call('memory.list')).items], [[], []])
  })

  test('a preset chosen mid-conversation reaches it alone, and a global one is written and taken back', async () => {
    const file = join(world.site.dshHome, 'AGENTS.md')
    for (const name of ['mine', 'everyone'])
      await world.call('preset.save', { name, body: `PRESET-${name}`, description: 'NOTE' })
    await world.call('quickPrompt.save', { name: 'quick', body: 'QUICK-TEXT' })
    await world.call('preset.apply', { name: 'everyone' })
    assert.equal(readFileSync(file, 'utf8'), 'PRESET-everyone')
    await world.call('preset.use', { name: 'mine', layer: { session: parent } })
    const [own, other] = [await world.say(parent), await world.say(await world.conversation())]
    const marks = ({ text }) =>
      ['PRESET-mine', 'PRESET-everyone', 'PROJECT-RULES', 'NOTE\n', 'QUICK-TEXT'].filter((mark) => text.includes(mark))
    assert.deepEqual(
      [marks(own), marks(other)],
      [
        ['PRESET-mine', 'PROJECT-RULES'],
        ['PRESET-everyone', 'PROJECT-RULES'],
      ],
    )
    await world.call('preset.use', { name: null, layer: { session: parent } })
    assert.match(ourMessages(await world.say(parent), 'prompt').at(-1), /no longer apply[^]*PRESET-everyone/)
    await world.call('preset.unapply')
    assert.ok(!existsSync(file))
  })

  test('a predecessor that holds our tool names can load after us or before us', async () => {
    const script = `${toolCall('memory_manager_list')}\n${toolCall('mcp_manager_list')}`
    const check = async () => {
      await eventually(async () =>
        assert.deepEqual(await world.call('modelTool.clashes'), ['memory_manager_list', 'mcp_manager_list']),
      )
      const [ours, theirs] = (await world.host.turn(parent, script)).results
      assert.deepEqual([ours, theirs], ['No memories are on here.', 'OLD-PLUGIN'])
    }
    const name = world.site.writePlugin('old-plugin.mjs', PREDECESSOR)
    world.site.replace('dsh/cordis.patch.yml', `- insert: [{ id: old-plugin, name: ${JSON.stringify(name)} }]\n`)
    await check()
    await world.restart()
    await check()
    assert.deepEqual((await world.call('health.get')).problems, [])
  })

  test('a run does not outlive the plugin, which holds its limits', async () => {
    const since = world.model.requests.length
    const turn = world.host.turn(parent, runLine('denier', 'SLEEP 600000\nSAY never'), { approve: true })
    const child = await eventually(() => childrenSince(since, parent)[0] ?? assert.fail('no child yet'))
    world.site.replace('dsh/cordis.patch.yml', '- { id: toolroom, disabled: true }\n')
    assert.equal((await turn).reason, 'completed')
    await eventually(() => assert.ok(child.isClosed))
  })
})
