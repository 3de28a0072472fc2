// Each way of getting the plugin, outside the checkout. These build or download, so `npm test` leaves them out:
//
//   npm run e2e -- tests/install/routes.ts
import assert from 'node:assert/strict'
import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { root } from '../../scripts/lib/run.mjs'
import { connect } from '../support/client.ts'
import { NEW_HOST, OLD_HOST } from '../support/site.ts'
import { eventually } from '../support/wait.ts'
import { ourMessages, tarball, World } from '../support/world.ts'

async function emptyWorld(t, version) {
  const world = await new World(version).create({ bare: true })
  t.after(() => world.destroy())
  return world
}

async function assertWorks(world) {
  await world.boot()
  await world.call('memory.save', { scene: 'global', name: 'note', body: 'INSTALLED' })
  assert.match(ourMessages(await world.say(await world.conversation()), 'memory')[0], /INSTALLED/)
}

test("from a git URL, in the README's one command", async (t) => {
  const world = await emptyWorld(t, OLD_HOST)
  const repository = join(world.site.root, 'repository.git')
  execFileSync('git', ['clone', '--quiet', '--bare', root, repository])
  // The build needs the user's Rust and package registries. Sharing our build folder only saves time.
  const building = { HOME: homedir(), TOOLROOM_PROFILE: 'dev', CARGO_TARGET_DIR: join(root, 'target') }
  const isolated = { ...world.site.env }
  Object.assign(world.site.env, process.env, isolated, building)
  const url = `git+${pathToFileURL(repository)}`
  await world.site.dsh(['plugin', '--profile', 'web', 'add', `--allow-build=dsh-toolroom@${url}`, url], 1_800_000)
  for (const name of Object.keys(world.site.env)) world.site.env[name] = isolated[name]
  rmSync(repository, { recursive: true })
  await assertWorks(world)
})

test('as a release, whose addon comes in a platform package and which runs no script', async (t) => {
  const world = await emptyWorld(t, NEW_HOST)
  const out = join(world.site.root, 'release')
  execFileSync(process.execPath, ['scripts/release.mjs', 'dist', out, '--partial'], { cwd: root })
  const [plugin, platform] = readdirSync(out)
    .sort()
    .map((name) => join(out, name))
  assert.doesNotMatch(execFileSync('tar', ['tzf', plugin], { encoding: 'utf8' }), /\.node$/m)
  const manifest = JSON.parse(execFileSync('tar', ['xzOf', plugin, 'package/package.json']))
  assert.equal(manifest.scripts, undefined)

  // With no registry to ask, pnpm is told where the platform package lies.
  await world.site.dsh(['plugin', '--profile', 'web', 'list'])
  const settings = join(world.site.dshHome, 'profiles/web/pnpm-workspace.yaml')
  const overrides = { [Object.keys(manifest.optionalDependencies)[0]]: `file:${platform}` }
  writeFileSync(settings, `${readFileSync(settings, 'utf8')}\noverrides: ${JSON.stringify(overrides)}\n`)
  await world.site.install(plugin)
  await assertWorks(world)
})

test('`npm start` serves two scenes, and the stand-in tells what each was given', async (t) => {
  const { site } = await emptyWorld(t, OLD_HOST)
  const packed = join(site.root, 'plugin.tgz')
  cpSync(tarball(), packed)
  const env = { ...process.env, DEEPSEEK_API_KEY: '' }
  const demo = spawn(process.execPath, ['scripts/demo/serve.ts', packed, '--dir', site.root], { cwd: root, env })
  let output = ''
  for (const stream of [demo.stdout, demo.stderr]) stream.on('data', (text) => (output += text))
  try {
    const url = await eventually(() => /running at (\S+)/.exec(output)?.[1] ?? assert.fail(output), 180_000)
    const host = await connect(url)
    const session = await host.create(site.workspace)
    const headers = { ...host.headers, 'x-dsh-plugin': 'dsh-toolroom' }
    const body = JSON.stringify({ op: 'scene.enter', args: { name: 'writing', layer: { session } } })
    await fetch(`${host.origin}/dsh-toolroom/api`, { method: 'POST', headers, body })
    const { reply } = await host.turn(session, 'Hello')
    host.close()
    assert.match(reply, /offline stand-in[^]*mcp__notes__read_graph[^]*plain-words[^]*British spelling/)
    assert.doesNotMatch(reply, /mcp__files__|review-diff/)
  } finally {
    demo.kill()
    if (demo.exitCode === null) await once(demo, 'exit')
  }
})
