import assert from 'node:assert/strict'
import { cpSync, existsSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { root } from '../../scripts/lib/run.mjs'
import { realServer } from '../support/site.ts'
import { eventually } from '../support/wait.ts'
import { onHosts, ourMessages, serversOf, toolCall, World } from '../support/world.ts'

const skill = (name) => `---\nname: ${name}\ndescription: About ${name}.\n---\nBODY-OF-${name}\n`

/** The invented predecessor home, with real servers behind its names. */
function prepare({ site }) {
  cpSync(join(root, 'crates/core/fixtures/predecessors/predecessor-home'), site.dshHome, { recursive: true })
  site.write('dsh/cordis.patch.yml', '# Mine\n[]\n')
  const notes = {
    ...realServer('memory'),
    env: { MEMORY_FILE_PATH: join(site.root, 'graph.jsonl'), API_KEY: 'k-123456' },
  }
  site.write('dsh/S-M-C/mcp.json', JSON.stringify({ servers: [{ name: 'weather', ...notes }] }))
}

async function succeed(site, ...args) {
  const { code, stdout, stderr } = await site.toolroom(...args)
  assert.equal(code, 0, stdout + stderr)
  return stdout
}

function uninstall(site) {
  // The home is a copy, and pnpm refuses to work while it remembers the original's store.
  const modules = 'dsh/profiles/web/node_modules/.modules.yaml'
  const state = JSON.parse(readFileSync(join(site.root, modules), 'utf8'))
  const storeDir = join(site.home, state.storeDir.split(/[\\/]home[\\/]/).at(-1))
  site.write(modules, JSON.stringify({ ...state, storeDir, virtualStoreDir: '.pnpm' }))
  return site.dsh(['plugin', '--profile', 'web', 'remove', 'dsh-toolroom'])
}

/** What a model is equipped with, without what depends on where the home is. */
function equipmentOf(request, { site }) {
  const skills = request.texts.filter((text) => text.includes('About review'))
  const tools = request.body.tools.toSorted((a, b) => JSON.stringify(a).localeCompare(JSON.stringify(b)))
  return JSON.parse(JSON.stringify({ tools, skills, context: ourMessages(request) }).replaceAll(site.root, '<root>'))
}

onHosts('moving in, sharing and leaving', { prepare }, (world) => {
  test('a scene pack gives the model of an empty home the same tools and context', async (t) => {
    const { site } = world
    const env = { API_KEY: 'the-key-of-the-sender' }
    await world.call('mcp.save', { name: 'notes', ...realServer('memory'), env, note: 'NOTE-ON-NOTES' })
    await world.call('switch.set', { kind: 'mcp-tool', ids: ['notes/delete_entities'], state: 'off' })
    await world.call('import.apply', { path: site.write('review/SKILL.md', skill('review')) })
    await world.call('persona.save', { name: 'critic', description: 'JUDGES-WORK', body: 'Judge' })
    await world.call('preset.save', { name: 'terse', body: 'TERSE-PRESET' })
    const picks = { mcp: ['notes'], skills: ['review'], personas: ['critic'], preset: 'terse' }
    await world.call('scene.save', { name: 'team', description: 'TEAM-SCENE', ...picks })
    await world.call('memory.save', { scene: 'team', name: 'build', body: 'TEAM-MEMORY' })
    const pack = join(site.root, 'team.zip')
    await world.call('pack.export', { scene: 'team', path: pack })
    const original = equipmentOf(await world.say(await world.conversation('team')), world)
    for (const mark of [
      'mcp__notes__read_graph',
      'NOTE-ON-NOTES',
      'About review',
      'JUDGES-WORK',
      'TERSE-PRESET',
      'TEAM-MEMORY',
    ]) {
      assert.ok(JSON.stringify(original).includes(mark), mark)
    }

    const other = await new World(world.version).create()
    t.after(() => other.destroy())
    const secret = 'notes.env.API_KEY=the-key-of-the-receiver'
    await succeed(other.site, 'pack', 'import', pack, '--yes', '--secret', secret)
    await other.boot()
    assert.deepEqual(equipmentOf(await other.say(await other.conversation('team')), other), original)
    const outside = await other.say(await other.conversation())
    assert.deepEqual(serversOf(outside), [])
    assert.doesNotMatch(outside.text, /About review|TEAM-MEMORY|JUDGES-WORK/)
    await world.call('mcp.remove', { name: 'notes' })
  })

  test("the predecessors' set-up reaches the model, also once their folders are gone", async () => {
    await succeed(world.site, 'import', '--yes')
    for (const folder of ['tool-management', 'S-M-C', '.skill-pool']) {
      rmSync(join(world.site.dshHome, folder), { recursive: true })
    }
    const plain = await world.say(await world.conversation())
    assert.deepEqual(serversOf(plain), ['weather'])
    assert.match(plain.text, /Give dates as YYYY-MM-DD/)
    assert.doesNotMatch(plain.text, /Cheers|make heron|plain-english|sql-tuning/)

    const coding = await world.say(
      await world.conversation('coding'),
      `${toolCall('skill', { name: 'release-checklist' })}\nSAY ok`,
    )
    assert.deepEqual(serversOf(coding), [])
    for (const mark of [/make heron/, /Run the tests before calling any change done/, /references\/steps\.md/]) {
      assert.match(coding.text, mark)
    }
  })

  test('eject can be undone, and after it and the removal DSH still has the servers and skills', async () => {
    const { site } = world
    const patch = join(site.dshHome, 'cordis.patch.yml')
    const readGraph = `${toolCall('mcp__weather__read_graph')}\nSAY ok`
    const session = await world.conversation()
    const isUsable = async () => /"entities"/.test((await world.host.turn(session, readGraph)).results[0])
    await world.call('eject.apply')
    assert.ok(await isUsable())
    await world.call('history.undo')
    assert.equal(readFileSync(patch, 'utf8'), '# Mine\n[]\n')
    await eventually(async () => assert.ok(await isUsable()))

    assert.match(await succeed(site, 'eject', '--yes'), /weather, with its secrets in clear: env\.API_KEY/)
    await world.restart(() => uninstall(site))
    assert.ok(!existsSync(site.packageDir()))
    const bare = await world.host.create(site.workspace)
    await eventually(async () => assert.deepEqual(serversOf(await world.say(bare)), ['weather']))
    const request = await world.say(bare, `${toolCall('skill', { name: 'release-checklist' })}\n${readGraph}`)
    assert.match(request.text, /references\/steps\.md/)
    assert.match(request.texts.at(-1), /"entities"/)
    assert.deepEqual(ourMessages(request), [])
  })
})
