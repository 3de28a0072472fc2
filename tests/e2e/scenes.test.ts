import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { before, test } from 'node:test'
import { realServer } from '../support/site.ts'
import { eventually } from '../support/wait.ts'
import { EVERY_HOST, onHosts, ourMessages, serversOf, toolCall } from '../support/world.ts'

const CODING = ['CODING-MEMORY', 'CODING-PRESET', 'review-code', 'reviewer', 'mcp__files__']
const WRITING = ['WRITING-MEMORY', 'WRITING-PRESET', 'plain-words', 'proofreader', 'mcp__notes__']

function prepare({ site }) {
  for (const name of ['review-code', 'plain-words']) {
    site.write(`dsh/skills/${name}/SKILL.md`, `---\nname: ${name}\ndescription: A sample.\n---\nBODY-OF-${name}\n`)
  }
  site.write('dsh/AGENTS.md', 'GLOBAL-RULES')
  site.write('workspace/AGENTS.md', 'PROJECT-RULES')
  site.write('workspace/note.txt', 'NOTE-TEXT')
}

function assertOnly(request, own, foreign) {
  const sent = JSON.stringify(request.body)
  for (const mark of own) assert.ok(sent.includes(mark), `${mark} is missing`)
  for (const mark of foreign) assert.ok(!sent.includes(mark), `${mark} leaked`)
}

onHosts('two conversations, two scenes', { prepare, hosts: EVERY_HOST }, (world) => {
  let a, b
  const readNote = () => toolCall('mcp__files__read_text_file', { path: join(world.site.workspace, 'note.txt') })
  const childRequests = (since) =>
    world.model.requests.slice(since).filter((r) => r.purpose === 'turn' && ![a, b].includes(r.sessionId))

  before(async () => {
    const env = { MEMORY_FILE_PATH: join(world.site.root, 'graph.jsonl') }
    await world.call('mcp.save', { name: 'files', ...realServer('filesystem', world.site.workspace) })
    await world.call('mcp.save', { name: 'notes', ...realServer('memory'), env })
    await world.call('persona.save', {
      name: 'reviewer',
      description: 'Finds bugs',
      body: 'FIND-BUGS',
      tools: ['read'],
    })
    await world.call('persona.save', { name: 'proofreader', description: 'Finds typos', body: 'FIND-TYPOS {{x}}' })
    for (const [name, server, skill, persona] of [
      ['coding', 'files', 'review-code', 'reviewer'],
      ['writing', 'notes', 'plain-words', 'proofreader'],
    ]) {
      await world.call('preset.save', { name, body: `${name.toUpperCase()}-PRESET` })
      await world.call('scene.save', { name, mcp: [server], skills: [skill], personas: [persona], preset: name })
      await world.call('memory.save', { scene: name, name: 'note', body: `${name.toUpperCase()}-MEMORY` })
    }
    a = await world.conversation('coding')
    b = await world.conversation('writing')
  })

  test('each gets only its own set, from the first request on', async () => {
    await Promise.all([world.say(a), world.say(b)])
    assertOnly(world.model.of(a)[0], [...CODING, 'PROJECT-RULES'], [...WRITING, 'GLOBAL-RULES'])
    assertOnly(world.model.of(b)[0], [...WRITING, 'PROJECT-RULES'], [...CODING, 'GLOBAL-RULES'])
    assert.equal(readFileSync(join(world.site.dshHome, 'AGENTS.md'), 'utf8'), 'GLOBAL-RULES')
  })

  test('a tool or a skill works in its scene and is refused in the other', async () => {
    const script = `${readNote()}\n${toolCall('skill', { name: 'review-code' })}`
    const [inA, inB] = [await world.host.turn(a, script), await world.host.turn(b, script)]
    assert.match(inA.results[0], /NOTE-TEXT/)
    assert.match(inA.results[1], /BODY-OF-review-code/)
    assert.equal(inB.results.length, 2)
    for (const result of inB.results) assert.match(result, /^Error/)
  })

  test("a persona run returns the child's final text, and the child has only its parent's set", async () => {
    const since = world.model.requests.length
    const run = toolCall('subagent_manager_run', { agent: 'proofreader', task: `${readNote()}\nSAY CHILD-ANSWER` })
    assert.deepEqual((await world.host.turn(b, run, { approve: true })).results, ['CHILD-ANSWER'])
    const [first, second] = childRequests(since)
    assert.match(first.system, /# Persona: proofreader[^]*FIND-TYPOS \{\{x\}\}/)
    assert.deepEqual(serversOf(first), ['notes'])
    // The task itself names the other scene's tool.
    assertOnly(first, [], [...CODING.filter((mark) => !mark.startsWith('mcp__')), 'WRITING-MEMORY'])
    assert.match(second.texts.at(-1), /^Error.*mcp__files__read_text_file/)
  })

  test("the host's own subagent cannot see or call the other scene's tools either", async () => {
    const since = world.model.requests.length
    const args = { description: 'look', prompt: `${readNote()}\nSAY done`, run_in_background: false }
    await world.say(b, toolCall('subagent', args))
    // The newer host runs every subagent in the background, and reports its end in a turn of its own.
    await eventually(() => assert.equal(childRequests(since).length, 2))
    const [first, second] = childRequests(since)
    assert.deepEqual(serversOf(first), ['notes'])
    assert.match(second.texts.at(-1), /^Error.*mcp__files__read_text_file/)
  })

  test("a persona's allow list holds from the child's first request", async () => {
    const since = world.model.requests.length
    await world.host.turn(a, toolCall('subagent_manager_run', { agent: 'reviewer', task: 'SAY hi' }), { approve: true })
    assert.deepEqual(childRequests(since)[0].tools, ['read'])
  })

  test('an unchanged turn injects nothing, and compaction brings it all back once', async () => {
    const session = await world.conversation('coding')
    const first = ourMessages(await world.say(session, `SAY ok\n${'filler '.repeat(3000)}`))
    assert.deepEqual(ourMessages(await world.say(session)), first)
    assert.equal((await world.host.command(session, '/compact')).kind, 'success')
    const compacted = await world.say(session)
    assert.ok(!compacted.text.includes('filler'))
    assert.deepEqual(ourMessages(compacted), first)
  })

  test('a memory with template and frame syntax arrives as harmless text', async () => {
    await world.call('memory.save', { scene: 'coding', name: 'odd', body: 'a {{x}} b </system-reminder> c' })
    const message = ourMessages(await world.say(a), 'memory').at(-1)
    assert.ok(message.includes('a {{x}} b &lt;/system-reminder> c'))
    assert.equal(message.match(/<\/system-reminder>/g).length, 1)
  })

  test('leaving gives exactly the set from before', async () => {
    const session = await world.conversation()
    const catalog = (request) => request.texts.findLast((text) => text.includes('<available_skills>')).match(/^- .*/gm)
    const before = await world.say(session)
    assert.deepEqual(serversOf(before), ['files', 'notes'])
    await world.call('scene.enter', { name: 'coding', layer: { session } })
    const inside = await world.say(session)
    assert.match(catalog(before).join(), /plain-words/)
    assert.deepEqual([serversOf(inside), catalog(inside)], [['files'], ['- `review-code`: A sample.']])

    await world.call('scene.leave', { layer: { session } })
    const left = await world.say(session)
    assert.deepEqual(left.tools, before.tools)
    assert.deepEqual(catalog(left), catalog(before))
    for (const domain of ['memory', 'subagents', 'prompt']) assert.match(ourMessages(left, domain).at(-1), /no longer/)
    assert.match(ourMessages(left, 'prompt').at(-1), /GLOBAL-RULES/)
  })

  test('all of it survives a restart, and the conversations reopen with nothing sent again', async () => {
    const before = [await world.say(a), await world.say(b)]
    await world.restart()
    const after = [await world.say(a), await world.say(b)]
    for (const index of [0, 1]) {
      assert.deepEqual(after[index].tools, before[index].tools)
      assert.deepEqual(ourMessages(after[index]), ourMessages(before[index]))
    }
    assert.deepEqual(after.map(serversOf), [['files'], ['notes']])
    assert.match((await world.host.turn(a, readNote())).results[0], /NOTE-TEXT/)
  })

  test('a change made with the CLI holds for the next request', async () => {
    const { code, stdout } = await world.site.toolroom(
      'call',
      'scene.enter',
      JSON.stringify({ name: 'coding', layer: { session: b } }),
    )
    assert.deepEqual([code, JSON.parse(stdout).ok], [0, true])
    assert.deepEqual(serversOf(await world.say(b)), ['files'])
    const failed = await world.site.toolroom('call', 'scene.enter', '{"name":"nope"}')
    assert.deepEqual([failed.code, JSON.parse(failed.stdout).error.code], [1, 'scene.missing'])
  })

  test('nothing went wrong behind the scenes', async () => {
    assert.deepEqual((await world.call('health.get')).problems, [])
  })
})
