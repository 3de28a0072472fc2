import assert from 'node:assert/strict'
import { cpSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { before, test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { catalogOf, menuOf, writeSkill } from '../support/skills.ts'
import { eventually } from '../support/wait.ts'
import { onHosts, ourMessages, toolCall } from '../support/world.ts'

const CASES = join(import.meta.dirname, '../../crates/core/fixtures/skills')

function prepare({ site }) {
  for (const name of ['plain', 'twin', 'doomed']) writeSkill(site, 'dsh/skills', name)
  for (const name of ['twin', 'shared']) writeSkill(site, 'home/.agents/skills', name)
  writeSkill(site, 'home/.claude/skills', 'borrowed')
  writeSkill(site, 'workspace/.dsh/skills', 'local')
  writeSkill(site, 'bundled', 'built-in')
  site.env.DSH_BUNDLED_SKILL_DIR = join(site.root, 'bundled')
  cpSync(CASES, join(site.dshHome, 'skills'), { recursive: true })
  const plugin = site.write('skill-plugin.mjs', readFileSync(join(import.meta.dirname, 'fixtures/skill-plugin.mjs')))
  const row = { id: 'skill-plugin', name: pathToFileURL(plugin).href, config: { log: site.write('scans.log', '') } }
  site.write('dsh/cordis.patch.yml', JSON.stringify([{ insert: [row] }]))
}

onHosts('skills', { prepare }, (world) => {
  let a, b
  const set = (layer, kind, ids, state) => world.call('switch.set', { layer, kind, ids, state })
  const catalog = async (session) => catalogOf(await world.say(session))
  const load = async (session, ...names) =>
    (await world.host.turn(session, names.map((name) => toolCall('skill', { name })).join('\n'))).results
  const among = (names, wanted) => wanted.filter((name) => names.includes(name))

  /** What the host did about skills while `work` ran. */
  async function costOf(work) {
    const log = world.site.write('scans.log', '')
    await work()
    return readFileSync(log, 'utf8').split('\n').filter(Boolean)
  }

  before(async () => {
    ;[a, b] = [await world.conversation(), await world.conversation()]
  })

  test("a scene's first request has only its skills, though the host's own were never seen before", async () => {
    await world.call('scene.save', { name: 'narrow', skills: ['plain', 'borrowed'] })
    assert.deepEqual(await catalog(await world.conversation('narrow')), ['borrowed', 'plain'])
    const sources = Object.fromEntries((await world.call('skill.list')).items.map((row) => [row.name, row.source]))
    assert.deepEqual([sources['built-in'], sources['from-plugin']], ['host', 'plugins'])
    assert.equal((await world.call('skill.get', { name: 'from-plugin' })).body, 'BODY-OF-from-plugin')
  })

  test('the files that the host would drop are served repaired, and stay as they are', async () => {
    const request = await world.say(b)
    const expected = JSON.parse(readFileSync(join(CASES, 'expected.json'), 'utf8'))
    for (const [folder, { description }] of Object.entries<{ description: string }>(expected)) {
      assert.equal(request.text.includes(description), folder !== 'bracket-argument-hint', folder)
      const [source, copy] = [CASES, join(world.site.dshHome, 'skills')].map((root) => join(root, folder, 'SKILL.md'))
      assert.deepEqual(readFileSync(copy), readFileSync(source))
    }
    const [scaler] = await load(b, 'recipe-scaler')
    assert.match(scaler, /Base directory for this skill: .*name-unlike-folder[^]*Round eggs/)
    assert.match((await world.say(b, '/bracket-argument-hint now')).text, /Plan a trip/)
  })

  const OFF = ['plain', 'local', 'shared', 'built-in', 'from-plugin', 'unquoted-colon']
  async function assertApart() {
    assert.deepEqual(among(await catalog(a), [...OFF, 'borrowed']), ['borrowed'])
    assert.deepEqual(among(await catalog(b), [...OFF, 'borrowed']), OFF)
    assert.deepEqual(among(await menuOf(world, a), [...OFF, 'borrowed']), ['borrowed'])
    assert.deepEqual(among(await menuOf(world, b), [...OFF, 'borrowed']), OFF)
    const [inA, inB] = [await load(a, 'plain', 'borrowed'), await load(b, 'plain', 'borrowed')]
    assert.deepEqual(
      [...inA, ...inB].map((result) => result.includes('BODY-OF-')),
      [false, true, true, false],
    )
  }

  test('a switch holds in its conversation alone: catalog, tool and menu', async () => {
    await world.say(a)
    await set(
      { session: a },
      'skill',
      OFF.filter((name) => name !== 'shared'),
      'off',
    )
    await set({ session: a }, 'skill-source', ['agents'], 'off')
    await set({ session: a }, 'skill', ['borrowed'], 'on')
    await assertApart()
    assert.doesNotMatch((await world.say(a, '/local now')).text, /BODY-OF-local/)
  })

  test('and after a restart', async () => {
    await world.restart()
    await assertApart()
  })

  test('opening a conversation costs the others no rescan, even in a scene', async () => {
    let c
    const cost = await costOf(async () => {
      c = await world.conversation('narrow')
      for (const session of [c, a, b, c]) await world.say(session)
    })
    assert.deepEqual(cost, [`scan ${c}`])
  })

  test('a scene switch costs one invalidation, and a change that leaves the set alone none', async () => {
    const switching = async () => {
      await world.call('scene.enter', { name: 'narrow', layer: { session: b } })
      assert.deepEqual(await catalog(b), ['borrowed', 'plain'])
      await world.say(b)
    }
    assert.deepEqual(await costOf(switching), ['invalidated', `scan ${b}`])
    const idle = async () => {
      await set({ session: b }, 'skill', ['plain'], 'on')
      await world.call('skill.tag', { name: 'plain', tags: ['x'] })
      await world.say(b)
    }
    assert.deepEqual(await costOf(idle), [])
    await world.call('scene.leave', { layer: { session: b } })
  })

  test('the preferred copy is the one that loads, and a removed source is gone', async () => {
    assert.match((await load(b, 'twin'))[0], /in dsh\/skills/)
    await world.call('skill.prefer', { name: 'twin', source: 'agents' })
    assert.match((await load(b, 'twin'))[0], /in home\/.agents/)
    await world.call('skillSource.remove', { key: 'agents' })
    const [twin, shared] = await load(b, 'twin', 'shared')
    assert.match(twin, /in dsh\/skills/)
    assert.match(shared, /^Error/)
  })

  test('a skill on demand is out of the catalog, and the user can still invoke it', async () => {
    const names = ['local', 'built-in', 'from-plugin']
    await set({ session: b }, 'skill', names, 'on-demand')
    const request = await world.say(b, names.map((name) => `/${name}`).join(' '))
    assert.deepEqual(among(catalogOf(request), names), [])
    for (const name of names) assert.ok(request.text.includes(`BODY-OF-${name}`), name)
  })

  test('a save, a hand edit and a deletion each show in the next turn', async () => {
    await world.call('skill.save', { name: 'mine', description: 'FIRST-WORDS', body: 'x' })
    assert.match((await world.say(b)).text, /FIRST-WORDS/)
    writeSkill(world.site, 'dsh/toolroom/skills', 'mine', 'EDITED-WORDS')
    assert.match((await world.say(b)).text, /EDITED-WORDS/)
    await world.call('skill.remove', { name: 'doomed' })
    assert.deepEqual(among(await catalog(b), ['doomed', 'mine']), ['mine'])
  })

  test('the menu follows a switch with no turn in between', async () => {
    assert.ok((await menuOf(world, b)).includes('mine'))
    await set('global', 'skill', ['mine'], 'off')
    await eventually(async () => assert.ok(!(await menuOf(world, b)).includes('mine')))
  })

  test('a command-line tool is announced where it is on, and withdrawn', async () => {
    await set({ session: a }, 'cli', ['git'], 'on')
    assert.match(ourMessages(await world.say(a), 'cli').join(), /`git`/)
    assert.deepEqual(ourMessages(await world.say(b), 'cli'), [])
    await set({ session: a }, 'cli', ['git'], 'inherit')
    assert.match(ourMessages(await world.say(a), 'cli').at(-1), /Withdrawn/)
    assert.deepEqual((await world.call('health.get')).problems, [])
  })
})
