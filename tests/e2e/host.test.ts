import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'
import { test } from 'node:test'
import { addBundle } from '../support/browser.ts'
import { serveBundles, writeBundle } from '../support/plugins.ts'
import { NEW_HOST, OLD_HOST } from '../support/site.ts'
import { eventually } from '../support/wait.ts'
import { onHosts, ourMessages } from '../support/world.ts'

const HOME_PATCH = '# Mine\n- insert:\n    - id: alarm # wakes me\n      name: ./alarm.mjs\n'

async function prepare(world) {
  const { site } = world
  addBundle(world, writeBundle(site, 'clock', `export const apply = (ctx) => void ctx.provide('clockTime', {})`))
  const alarm = site.writePlugin('alarm.mjs', `export const inject = ['clockTime']\nexport function apply() {}`)
  site.write('dsh/cordis.patch.yml', HOME_PATCH.replace('./alarm.mjs', alarm))
  writeBundle(site, 'fine', 'export function apply() {}')
  writeBundle(site, 'needy', `export const inject = ['nowhere']\nexport function apply() {}`)
  site.write('dsh/skills/pdf/SKILL.md', '---\nname: pdf\ndescription: Fills in forms\n---\nDo it.')
  site.write('dsh/AGENTS.md', 'Always answer in rhyme.')
  await serveBundles(site)
}

onHosts('Toolroom in its host', { prepare }, (world) => {
  const read = (path) => readFileSync(join(world.site.dshHome, path), 'utf8')
  const codeOf = async (...call) => (await world.reply(...call)).error?.code
  const plugin = async (id) => (await world.call('plugin.list')).items.find((row) => row.id === id)
  const configure = (yaml) => world.site.replace('dsh/profiles/web/cordis.patch.yml', yaml)

  test('the capabilities are probed on the live host', async () => {
    const { hostVersion, capabilities } = await world.call('host.get')
    const support = Object.fromEntries(capabilities.map(({ id, support }) => [id, support]))
    assert.equal(hostVersion, world.version)
    assert.deepEqual(
      [support.tools, support.personas, support.plugins, support.archive, support['mcp-resources']],
      world.version === OLD_HOST
        ? ['native', 'native', 'adapted', 'adapted', 'unavailable']
        : ['native', 'adapted', 'native', 'native', 'adapted'],
    )
  })

  test("the installed package has the icon and the titles that the host's Plugins page shows", () => {
    const manifest = join(world.site.packageDir(), 'package.json')
    const load = createRequire(manifest)
    const icon = readFileSync(join(world.site.packageDir(), load(manifest).icon))
    assert.equal(icon.toString('latin1', 1, 4), 'PNG')
    assert.ok(icon.length <= 256 * 1024)
    const [en, zh] = ['en', 'zh'].map((language) => load(`dsh-toolroom/locale/${language}.json`).meta)
    assert.deepEqual([en.title, zh.title], ['Toolroom', 'Toolroom 工具间'])
    assert.match(en.description, /MCP servers/)
    assert.match(zh.description, /MCP 服务器/)
  })

  test('/scene is there from the start, and the skill commands once they are switched on', async () => {
    await world.call('scene.save', { name: 'Work' })
    const session = await world.conversation()
    await eventually(async () => assert.equal((await world.host.command(session, '/scene work'))?.kind, 'success'))
    assert.equal((await world.call('layer.get', { layer: { session } })).scene, 'Work')
    assert.equal(await world.host.command(session, '/skill-list'), undefined)
    await world.call('chat.set', { skillCommands: true, sceneCommand: false })
    assert.equal(await world.host.command(session, '/scene off'), undefined)
    assert.equal((await world.host.command(session, '/skill-remove pdf')).kind, 'success')
    assert.doesNotMatch((await world.say(session)).text, /Fills in forms/)
  })

  test("an unticked domain is not sent, nor is the host's own copy", async () => {
    await world.call('memory.save', { scene: 'global', name: 'tea', body: 'Likes oolong.' })
    const sent = async () => {
      const { text } = await world.say(await world.conversation())
      return ['oolong', 'Fills in forms', 'in rhyme'].filter((words) => text.includes(words))
    }
    assert.equal((await sent()).length, 3)
    await world.call('injection.set', { domains: { skills: false, prompt: false } })
    assert.deepEqual(await sent(), ['oolong'])
    await world.call('injection.set', { domains: { skills: true, prompt: true, memory: false } })
    assert.deepEqual(await sent(), ['Fills in forms', 'in rhyme'])
    await world.call('injection.set', { domains: { memory: true } })
  })

  test('the minimal preset gets nothing unless that is forced', async () => {
    const session = await world.host.create(world.site.workspace, 'minimal')
    assert.deepEqual(ourMessages(await world.say(session)), [])
    await world.call('injection.set', { forced: true })
    assert.match((await world.say(session)).text, /oolong/)
  })

  test('plugins are switched live, but never into a state that would not boot', async () => {
    const patch = read('cordis.patch.yml')
    const origins = await Promise.all(['clock', 'alarm', 'tools'].map(async (id) => (await plugin(id)).origin))
    assert.deepEqual(origins, ['bundle', 'patch', 'built-in'])
    assert.equal(await codeOf('plugin.switch', { id: 'tools', on: false }), 'plugin.readOnly')
    assert.equal(await codeOf('plugin.switch', { id: 'clock', on: false }), 'plugin.needed')
    for (const id of ['alarm', 'clock']) await world.call('plugin.switch', { id, on: false })
    assert.equal((await plugin('clock')).state, 'off')
    assert.equal(await codeOf('plugin.switch', { id: 'alarm', on: true }), 'plugin.waiting')
    assert.match(read('cordis.patch.yml'), /disabled: true/)
    await eventually(async () => assert.equal((await plugin('alarm')).state, 'off'))
    for (const id of ['clock', 'alarm']) await world.call('plugin.switch', { id, on: true })
    assert.equal((await plugin('alarm')).state, 'running')
    assert.equal(read('cordis.patch.yml'), patch)
  })

  test('a plugin is added by name, unless DSH would not start with it', async () => {
    await world.call('plugin.add', { package: 'fine' })
    assert.equal((await plugin('fine')).state, world.version === OLD_HOST ? 'needs-restart' : 'running')
    if (world.version === NEW_HOST) return
    const { error } = await world.reply('plugin.add', { package: 'needy' })
    assert.equal(error.code, 'plugin.stopsBoot')
    assert.match(error.message, /nowhere/)
    assert.doesNotMatch(read('profiles/web/package.json'), /needy/)
  })

  test('a second copy stands down and is reported', async () => {
    configure('- insert: [{ id: again, name: dsh-toolroom }]\n')
    await eventually(async () => assert.equal((await world.call('health.get')).problems[0]?.code, 'plugin.twice'))
    assert.equal(ourMessages(await world.say(await world.conversation()), 'memory').length, 1)
  })

  test('the config gives a token, which also admits a script, and a limit on requests', async () => {
    configure('- { id: toolroom, config: { token: 12345678, maxRequestBytes: 2000, tokn: x } }\n')
    await eventually(async () => assert.equal((await world.call('access.get')).source, 'config'))
    await eventually(async () =>
      assert.deepEqual(
        (await world.call('health.get')).problems.map(({ code }) => code),
        ['config.ignored'],
      ),
    )
    const save = (headers, description = '') => codeOf('scene.save', { name: 'Guarded', description }, headers)
    assert.equal(await save({}), 'access.needed')
    assert.equal(await save({ 'x-dsh-token': '12345678', cookie: '' }), undefined)
    assert.equal(
      await save({ 'x-dsh-token': 'wrong', cookie: '' }),
      world.version === OLD_HOST ? 'access.wrong' : 'http.refused',
    )
    assert.equal(await save({ 'x-dsh-token': '12345678' }, 'x'.repeat(2000)), 'limit.exceeded')
    assert.doesNotMatch(read('toolroom/access.json'), /12345678/)
  })

  test('the master switch takes Toolroom out of every conversation', async () => {
    configure('- { id: toolroom, config: { enabled: false } }\n')
    await eventually(async () => assert.equal(await codeOf('scene.list'), 'plugin.off'))
    assert.deepEqual(ourMessages(await world.say(await world.conversation())), [])
  })

  if (world.version !== OLD_HOST) return
  test('after all that DSH boots, here with a token from the environment', async () => {
    await world.restart(() => {
      configure('[]\n')
      world.site.env.DSH_TOOLROOM_TOKEN = '环境里的令牌 token'
    })
    assert.equal((await plugin('fine')).state, 'running')
    assert.equal(await codeOf('scene.save', { name: 'Guarded' }), 'access.needed')
    const header = Buffer.from(world.site.env.DSH_TOOLROOM_TOKEN).toString('latin1')
    assert.equal(await codeOf('scene.save', { name: 'Guarded' }, { 'x-dsh-token': header }), undefined)
  })
})
