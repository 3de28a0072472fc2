// The installed `toolroom` command, with no host running.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { after, before, test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { OLD_HOST, realServer, Site } from '../support/site.ts'
import { World } from '../support/world.ts'

const world = new World(OLD_HOST)
before(() => world.create())
after(() => world.destroy())

/** Runs the command in a home of its own. `run` asserts the exit code and returns all that was printed. */
function homeOf(name) {
  const site = new Site(OLD_HOST, join(world.site.root, name))
  site.packageDir = () => world.site.packageDir()
  async function run(code, ...args) {
    const ran = await site.toolroom(...args)
    assert.equal(ran.code, code, `toolroom ${args.join(' ')}\n${ran.stdout}${ran.stderr}`)
    return ran.stdout + ran.stderr
  }
  return { site, run }
}

test('help has examples and exit codes, in Chinese too', async () => {
  const { site, run } = homeOf('help')
  assert.match(await run(0, '--help'), /toolroom scene enter coding[^]*Exit codes/)
  assert.match(await run(0, 'pack', '--help'), /toolroom pack export/)
  assert.match(await run(2, 'on', 'gadget', 'x'), /possible values/)
  site.env.LANG = 'zh_CN.UTF-8'
  assert.match(await run(0, '--help'), /退出码/)
  assert.match(await run(1, 'scene', 'enter', 'none'), /没有名为.*\(scene\.missing\)/)
})

test('everyday commands work on the layer that is named', async () => {
  const { run } = homeOf('everyday')
  const { command, args } = realServer('memory')
  await run(0, 'mcp', 'add', 'notes', '--env', 'KEY=sk-planted', '--', command, ...args)
  await run(0, 'mcp', 'add', 'typo', '--', 'no-such-program', '--flag')
  assert.match(await run(0, 'mcp', 'test', 'notes'), /Connected[^]*read_graph/)
  assert.match(await run(3, 'mcp', 'test', 'typo'), /Not connected.*no-such-program/)
  await run(0, 'scene', 'save', 'coding', '--mcp', 'notes')
  await run(0, 'memory', 'save', 'coding/build', '先运行 make')
  await run(0, 'scene', 'enter', 'coding', '-w', '.')
  assert.match(await run(0, 'scene', 'list', '-w', '.'), /^\* +coding/)
  assert.match(await run(0, 'mcp', 'list', '-w', '.'), /typo +off +scene coding +no-such-program --flag/)
  assert.match(await run(0, 'list', 'mcp'), /typo +on/)
  assert.match(
    await run(0, 'context', '-w', '.'),
    /tokens in each request[^]*Memories +~\d+[^]*notes +~\d+ +scene coding/,
  )
  assert.match(await run(0, 'search', '运行'), /memory +coding\/build/)
  assert.match(await run(1, 'off', 'mcp', 'ntoes'), /no mcp "ntoes"/)
  await run(0, 'off', 'mcp', 'typo')
  assert.match(await run(0, 'undo'), /Undid: typo/)
  assert.match(await run(0, 'history'), /typo: off everywhere \(undone\)/)
  assert.match(await run(3, 'doctor', '--probe'), /typo/)
})

test('a test and a search are of the workspace that is named', async () => {
  const { site, run } = homeOf('workspace')
  const { command, args } = realServer('filesystem', '${workspaceFolder}')
  await run(0, 'mcp', 'add', 'files', '--', command, ...args)
  assert.match(await run(3, 'mcp', 'test', 'files'), /name a workspace/)
  assert.match(await run(0, 'mcp', 'test', 'files', '-w', '.'), /Connected/)
  site.write('workspace/.dsh/skills/knots/SKILL.md', '---\nname: knots\ndescription: Ties a bowline\n---\nLoop.')
  assert.doesNotMatch(await run(0, 'search', 'bowline'), /knots/)
  assert.match(await run(0, 'search', 'bowline', '-w', '.'), /skill +knots/)
})

test('--json and call print one reply, for a failure too', async () => {
  const { run } = homeOf('json')
  assert.deepEqual(JSON.parse(await run(0, 'scene', 'list', '--json')).value.items, [])
  assert.equal(JSON.parse(await run(1, '--json', 'undo')).error.code, 'undo.nothing')
  assert.equal(JSON.parse(await run(0, 'call', 'scene.save', '{"name": "a"}')).ok, true)
  assert.equal(JSON.parse(await run(1, 'call', 'scene.save', '{name')).error.code, 'args.invalid')
})

test('an import previews, waits for consent, and says when something could not be read', async () => {
  const { site, run } = homeOf('import')
  const servers = {
    one: { command: 'one-mcp', args: ['a b'], env: { KEY: 'sk-planted' } },
    two: { command: 'two-mcp' },
  }
  site.write('home/.cursor/mcp.json', JSON.stringify({ mcpServers: servers }))
  const preview = await run(4, 'import')
  assert.match(preview, /Cursor\n +\+ mcp +one +\(starts off\)\n +one-mcp "a b"/)
  assert.doesNotMatch(preview, /sk-planted/)
  await run(0, 'import', '--dry-run')
  assert.match(await run(0, 'import', '--yes', '--skip', 'two'), /Imported 1 item from Cursor/)
  assert.equal(await run(0, 'list', 'mcp'), 'one  off  set everywhere\n')

  const file = site.write(
    'more.json',
    JSON.stringify({ mcpServers: { three: { command: 'x\u001b[2Jy' }, broken: {} } }),
  )
  const output = await run(3, 'import', file, '--yes', '--turn-on')
  assert.match(output, /Problems\n.*broken/)
  assert.ok(!output.includes('\u001b'))
  assert.match(await run(0, 'list', 'mcp'), /three +on/)
})

test("a repository's pack is imported from its git URL, or accepted in its checkout", async () => {
  const [author, cloner] = [homeOf('author'), homeOf('cloner')]
  await author.run(0, 'mcp', 'add', 'tracker', '--env', 'TOKEN=sk-planted', '--', 'tracker-mcp')
  await author.run(0, 'scene', 'save', 'team', '--mcp', 'tracker')
  await author.run(0, 'pack', 'export', 'team', '.dsh/scene')
  const git = (...args) =>
    execFileSync('git', ['-c', 'user.name=T', '-c', 'user.email=t@example.com', ...args], {
      cwd: author.site.workspace,
      env: author.site.env,
      stdio: 'pipe',
    })
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Add the scene']]) git(...args)

  const url = pathToFileURL(author.site.workspace).href
  assert.match(await cloner.run(0, 'import', url, '--dry-run'), /tracker-mcp[^]*asks for tracker\.env\.TOKEN/)
  assert.match(
    await cloner.run(0, 'pack', 'import', '-w', author.site.workspace, '--yes'),
    /now uses[^]*cannot start until/,
  )
  assert.match(await cloner.run(0, 'list', 'mcp', '-w', author.site.workspace), /tracker +on +scene team/)
})

test('unlocking and exporting secrets need the token or a person', async () => {
  const { site, run } = homeOf('guarded')
  await run(0, 'scene', 'save', 'a')
  await run(0, 'scene', 'enter', 'a')
  await run(0, 'lock')
  assert.match(await run(4, 'unlock'), /access token, or a confirmation typed at a terminal/)
  await run(4, 'snapshot', 'export', 'all.zip', '--with-secrets')
  assert.ok(!existsSync(join(site.workspace, 'all.zip')))
  await run(0, 'snapshot', 'export', 'all.zip')
  const other = homeOf('restored')
  await other.run(0, 'snapshot', 'import', join(site.workspace, 'all.zip'), '--yes')
  assert.match(await other.run(0, 'scene', 'list'), /^\* +a/)
})
