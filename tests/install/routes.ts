// Each way of getting the plugin, outside the checkout. These build or download, so `npm test` leaves them out:
//
//   npm run e2e -- tests/install/routes.ts
import assert from 'node:assert/strict'
import { execFile, execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, existsSync, mkdirSync, readdirSync, rmSync } from 'node:fs'
import { createRequire } from 'node:module'
import { homedir } from 'node:os'
import { delimiter, join } from 'node:path'
import { test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { promisify } from 'node:util'
import { installPinned } from '../../scripts/lib/hosts.mjs'
import { root, run } from '../../scripts/lib/run.mjs'
import { connect } from '../support/client.ts'
import { NEW_HOST, OLD_HOST } from '../support/site.ts'
import { eventually } from '../support/wait.ts'
import { ourMessages, tarball, World } from '../support/world.ts'

const FIRST_RELEASE = 'fe77ed6'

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

/** A registry on loopback that asks no other. Returns the variables that point npm and pnpm at it. */
async function startRegistry(t, site) {
  installPinned('registry', 'package-lock.json', (cwd) => run('npm', ['ci', '--loglevel=error'], { cwd }))
  const { runServer } = createRequire(join(root, '.hosts/registry/package.json'))('verdaccio')
  const packages = { '**': { access: '$all', publish: '$all' } }
  const config = { storage: 'storage', packages, max_body_size: '200mb', log: { type: 'stdout', level: 'error' } }
  const server = await runServer(site.write('registry/config.yaml', JSON.stringify(config)))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  t.after(() => (server.closeAllConnections(), server.close()))
  const address = `//127.0.0.1:${server.address().port}/`
  const npmrc = site.write('home/.npmrc', `registry=http:${address}\n${address}:_authToken=none\n`)
  return { npm_config_userconfig: npmrc, npm_config_registry: `http:${address}` }
}

/** The first release, built from its commit. */
let firstRelease
function packFirstRelease() {
  const [source, out] = ['first-release', 'first-release-pack'].map((name) => join(root, '.work', name))
  rmSync(source, { recursive: true, force: true })
  mkdirSync(out, { recursive: true })
  execFileSync('git', ['clone', '--quiet', root, source])
  execFileSync('git', ['checkout', '--quiet', FIRST_RELEASE], { cwd: source })
  // In our build folder its addon would replace ours, which cargo would still take to be fresh.
  const env = { ...process.env, TOOLROOM_PROFILE: 'dev', CARGO_TARGET_DIR: `${source}-target` }
  execFileSync('npm', ['run', 'prepare'], { cwd: source, env })
  execFileSync(process.execPath, ['scripts/release.mjs', 'dist', out, '--partial'], { cwd: source })
  return readdirSync(out).map((name) => join(out, name))
}

for (const version of [OLD_HOST, NEW_HOST]) {
  test(`by name from a registry with no Rust, over the first release and its data (DSH ${version})`, async (t) => {
    const world = await emptyWorld(t, version)
    const { site } = world
    const github = { GITHUB_SERVER_URL: 'https://example.com', GITHUB_REPOSITORY: 'owner/toolroom' }
    const env = { ...process.env, ...github, ...(await startRegistry(t, site)) }
    const npm = async (...args) => (await promisify(execFile)('npm', args, { cwd: root, env })).stdout
    const hasRust = (folder) => ['cargo', 'cargo.exe'].some((name) => existsSync(join(folder, name)))
    site.env.PATH = site.env.PATH.split(delimiter)
      .filter((folder) => !hasRust(folder))
      .join(delimiter)

    for (const file of (firstRelease ??= packFirstRelease())) await npm('publish', file)
    await site.install('dsh-toolroom')
    await assertWorks(world)
    assert.equal((await world.call('doctor', {})).version, '0.1.0')
    await world.call('scene.save', { name: 'kept', skills: [] })
    const session = await world.conversation('kept')
    await world.say(session)
    await world.call('layer.lock', { layer: { session } })
    await world.stop()

    const release = ['run', 'release', '--', 'dist', join(site.root, 'release'), '--partial', '--publish']
    await npm(...release)
    await npm(...release)
    const published = JSON.parse(await npm('view', 'dsh-toolroom', '--json'))
    assert.deepEqual(
      [published.scripts, published.repository.url],
      [undefined, 'git+https://example.com/owner/toolroom.git'],
    )
    await site.install(`dsh-toolroom@${published.version}`)
    assert.deepEqual(
      readdirSync(join(site.packageDir(), 'dist')).filter((name) => name.endsWith('.node')),
      [],
    )
    await world.boot()
    assert.equal((await world.call('doctor', {})).version, published.version)
    assert.notEqual(published.version, '0.1.0')
    const { scene, locked } = await world.call('layer.get', { layer: { session } })
    assert.deepEqual([scene, locked], ['kept', true])
    assert.match(ourMessages(await world.say(await world.conversation()), 'memory')[0], /INSTALLED/)
  })
}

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
