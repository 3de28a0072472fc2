// Servers as they really behave, and some that misbehave.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, readFileSync, rmSync } from 'node:fs'
import { connect, createServer } from 'node:net'
import { join } from 'node:path'
import { afterEach, test } from 'node:test'
import { NEW_HOST } from '../../support/site.ts'
import { eventually } from '../../support/wait.ts'
import { onHosts, toolCall } from '../../support/world.ts'
import { card, filesWith, oddServer, quirkyServer, untilStatus } from './support.ts'
import { serveWeb } from './web-server.ts'

onHosts('the MCP client', { hosts: [NEW_HOST] }, (world) => {
  const save = (fields) => world.call('mcp.save', { name: 's', ...fields })
  const use = async (session, tool, args?) =>
    (await world.host.turn(session, toolCall(`mcp__s__${tool}`, args))).results[0]
  const logged = async () => (await world.call('mcp.log', { name: 's' })).items.map(({ text }) => text).join('\n')
  afterEach(() => world.reply('mcp.remove', { name: 's' }))

  async function web(t, options?, fields?) {
    const server = await serveWeb(options)
    t.after(server.close)
    await save({ url: server.url, ...fields })
    return server
  }

  const repaired = /"odd" was repaired/
  for (const [quirk, names, warning] of [
    ['schema-empty', ['hello', 'odd'], repaired],
    ['schema-union', ['hello', 'odd'], repaired],
    ['schema-missing', ['hello', 'odd'], repaired],
    ['required-null', ['hello', 'odd'], repaired],
    ['description-null', ['hello', 'odd'], repaired],
    ['schema-deep', ['hello'], /"odd" was left out: .* nested too deeply/],
    ['twice', ['hello', 'odd'], /"odd" was left out: it is listed twice/],
    ['null-cursor', ['hello'], /cursor of null/],
    ['long-instructions', ['hello'], /cut at 32768 bytes/],
    ['half-emoji', ['hello', 'odd'], /^$/],
    ['paged', ['page0', 'page1', 'page2'], /^$/],
    ...['empty-cursor', 'stuck-cursor', 'modern', 'banner'].map((name) => [name, ['hello'], /^$/]),
  ]) {
    test(`Test, the command line and a conversation agree on a server with the quirk ${quirk}`, async () => {
      await save(quirkyServer(quirk))
      const { tools, warnings, problem } = await world.call('mcp.test', { name: 's' })
      assert.deepEqual(
        tools.map(({ name }) => name),
        names,
        problem,
      )
      assert.match(warnings.join('\n'), warning)
      assert.equal(
        (await world.site.toolroom('mcp', 'call', 's', names[0], '{"a":1}')).stdout.trim(),
        `${names[0]} {"a":1}`,
      )
      const session = await world.conversation()
      assert.equal(await use(session, names[0]), `${names[0]} {}`)
      const offered = world.model.of(session)[0].tools.filter((name) => name.startsWith('mcp__'))
      assert.deepEqual(
        offered,
        names.map((name) => `mcp__s__${name}`),
      )
    })
  }

  test('a leading ~/ in an argument is the home folder', async () => {
    cpSync(quirkyServer().args[0], join(world.site.home, 'srv/quirky.mjs'))
    await save({ command: process.execPath, args: ['~/srv/quirky.mjs'] })
    assert.equal((await world.call('mcp.test', { name: 's' })).problem, undefined)
  })

  test('a first download is waited for, with its output on the card', async () => {
    await save(quirkyServer('download', join(world.site.root, 'downloaded')))
    void world.reply('mcp.restart', { name: 's' })
    await eventually(async () => assert.equal((await card(world, 's')).output, 'Downloading 1 of 90'))
    world.site.write('downloaded', '')
    assert.equal((await untilStatus(world, 's', 'running')).output, '')
  })

  test('a failed call tells the model, the card and the log its cause, without secrets', async () => {
    await save({ ...quirkyServer(), env: { DB_PATH: '/data/typo.db', DB_KEY: 'PLANTED-KEY' } })
    const session = await world.conversation()
    assert.match(await use(session, 'fail'), /Internal error[^]*the disk is full/)
    await untilStatus(world, 's', 'running', /the disk is full/)
    assert.match(await use(session, 'die'), /exit code 7[^]*no database at \/data\/typo.db for ••••••/)
    assert.equal(await use(session, 'hello'), 'hello {}')
    const { calls } = await world.call('mcp.log', { name: 's' })
    assert.deepEqual(
      calls.map((call) => [call.tool, call.session, call.error !== null, call.bytes]),
      [
        ['fail', session, true, 0],
        ['die', session, true, 0],
        ['hello', session, false, 8],
      ],
    )
    assert.match((await world.site.toolroom('mcp', 'log', 's')).stdout, /typo.db for ••••••[^]*→ hello/)
    assert.doesNotMatch(world.process.log(), /typo.db|PLANTED/)
  })

  test('a server that floods, hangs or sends 100 MB gets a clear error, and works again', async () => {
    await save(quirkyServer())
    const session = await world.conversation()
    assert.match(await use(session, 'large', { bytes: 100 << 20 }), /more than 32 MB/)
    assert.match(await use(session, 'flood'), /floods the connection/)
    await save({ toolCallTimeoutMs: 500 })
    assert.match(await use(session, 'hang'), /Timed out: no answer within 0.5 s/)
    await save({ toolCallTimeoutMs: null })
    assert.equal(await use(session, 'hello'), 'hello {}')
    await save(quirkyServer('endless-cursor'))
    assert.match((await world.call('mcp.test', { name: 's' })).problem, /more than 200 pages/)
  })

  test('so does one on the web that lies about sizes or sends 100 MB', async (t) => {
    const json = { 'content-type': 'application/json' }
    const answers = {
      short: (res) => res.writeHead(200, { ...json, 'content-length': 9e9 }).write('{', () => res.destroy()),
      huge: (res) => res.writeHead(200, json).end(Buffer.alloc(100 << 20, ' ')),
      endless: (res) =>
        res.writeHead(200, { 'content-type': 'text/event-stream' }).write(`data: ${'x'.repeat(100 << 20)}`),
    }
    const intercept = ({ params }, res) => answers[params?.arguments?.how] && (answers[params.arguments.how](res), true)
    const [server, session] = [await web(t, { intercept }), await world.conversation()]
    assert.match(await use(session, 'hello', { how: 'short' }), /broke off/)
    assert.match(await use(session, 'hello', { how: 'huge' }), /more than 32 MB/)
    assert.match(await use(session, 'hello', { how: 'endless' }), /more than 32 MB/)
    assert.equal(await use(session, 'hello'), 'hello {}')
    assert.equal(server.calls().length, 4, 'a call that may have run was repeated')
  })

  test('cancelling a turn cancels its call', async () => {
    await save(quirkyServer())
    const session = await world.conversation()
    const turn = world.host.turn(session, toolCall('mcp__s__hang'))
    await eventually(async () => assert.match(await logged(), /hanging/))
    await world.host.cancel(session)
    assert.equal((await turn).reason, 'aborted')
    await eventually(async () => assert.match(await logged(), /cancelled/))
  })

  test('a Test that passes revives a server whose attempts had run out', async () => {
    const obstacle = world.site.write('obstacle', '')
    await save({ ...oddServer('odd', obstacle), reconnect: { enabled: false } })
    const session = await world.conversation()
    await untilStatus(world, 's', 'failed', /exit code 7/)
    rmSync(obstacle)
    assert.ok((await world.call('mcp.test', { name: 's' })).connected)
    assert.match(await use(session, 'pid'), /^\d+ odd/)
  })

  test('a changed list of tools is shown as a difference, until it is dismissed', async () => {
    await save(quirkyServer('growing'))
    const session = await world.conversation()
    await use(session, 'grow')
    await eventually(async () => assert.equal((await card(world, 's')).changes, '+sprout\n+  Does sprout.\n'))
    assert.equal(await use(session, 'sprout'), 'sprout {}')
    await world.call('mcp.dismissChanges', { name: 's' })
    assert.equal((await card(world, 's')).changes, null)
  })

  test('a server of the newer protocol works over HTTP', async (t) => {
    await web(t, { quirk: 'modern' })
    assert.equal(await use(await world.conversation(), 'hello'), 'hello {}')
  })

  for (const staleStatus of [404, 400]) {
    test(`a session that expires with ${staleStatus} is renewed within the call`, async (t) => {
      const [server, session] = [await web(t, { staleStatus }), await world.conversation()]
      await use(session, 'hello')
      server.sessions.clear()
      assert.equal(await use(session, 'hello'), 'hello {}')
    })
  }

  test('no header follows a redirect to another origin', async (t) => {
    const other = await serveWeb()
    t.after(other.close)
    const intercept = (_, res) => res.writeHead(307, { location: other.url }).end()
    await web(t, { intercept }, { headers: { 'X-Api-Key': 'PLANTED-HEADER' } })
    assert.match((await world.call('mcp.test', { name: 's' })).problem, /points to another site/)
    assert.deepEqual(other.seen, [])
  })

  test('signing in, by the link or by pasting; refreshing; renaming; and signing out', async (t) => {
    const [server, session] = [await web(t, { signIn: true }), await world.conversation()]
    assert.ok((await untilStatus(world, 's', 'failed', /Sign in/)).needsSignIn)
    const link = async () => (await world.call('mcp.signIn', { name: 's' })).url
    assert.match(await (await fetch(await link())).text(), /You are signed in/)
    assert.ok((await untilStatus(world, 's', 'running')).isSignedIn)
    server.tokens.clear()
    assert.equal(await use(session, 'hello'), 'hello {}')
    assert.equal(server.seen.filter(({ message }) => message.grant_type === 'refresh_token').length, 1)
    assert.deepEqual(filesWith(world, 'PLANTED-REFRESH'), ['secrets.json'])

    await world.call('mcp.signOut', { name: 's' })
    assert.deepEqual(filesWith(world, 'PLANTED-REFRESH'), [])
    await untilStatus(world, 's', 'failed', /Sign in/)
    const returnedTo = (await fetch(await link(), { redirect: 'manual' })).headers.get('location')
    const forged = await world.reply('mcp.signIn', { name: 's', returnedTo: returnedTo.replace('state=', 'state=x') })
    assert.equal(forged.error?.code, 'mcp.sign-in')
    await world.call('mcp.signIn', { name: 's', returnedTo })
    await untilStatus(world, 's', 'running')

    await world.call('mcp.rename', { name: 's', to: 'renamed' })
    assert.equal((await world.site.toolroom('mcp', 'call', 'renamed', 'hello')).stdout.trim(), 'hello {}')
    await world.call('mcp.remove', { name: 'renamed' })
    await world.call('bin.purge', { ids: (await world.call('bin.list')).items.map(({ id }) => id) })
    assert.deepEqual(filesWith(world, 'PLANTED-REFRESH'), [])
  })

  async function testWith(t, variables) {
    Object.assign(world.site.env, variables)
    t.after(() => Object.keys(variables).forEach((name) => delete world.site.env[name]))
    return world.site.toolroom('mcp', 'test', 's')
  }

  test(
    'a private authority is trusted once NODE_EXTRA_CA_CERTS names it',
    { skip: process.platform === 'win32' },
    async (t) => {
      const [key, cert] = ['key.pem', 'cert.pem'].map((name) => join(world.site.root, name))
      const request = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1'
      const extension = ['-addext', 'basicConstraints=CA:FALSE']
      execFileSync('openssl', [...request.split(' '), ...extension, '-keyout', key, '-out', cert], { stdio: 'ignore' })
      await web(t, { tls: { key: readFileSync(key), cert: readFileSync(cert) } })
      assert.match((await testWith(t, {})).stdout, /certificate/)
      assert.equal((await testWith(t, { NODE_EXTRA_CA_CERTS: cert })).code, 0)
    },
  )

  test('a SOCKS proxy in all_proxy is used', async (t) => {
    const server = await serveWeb()
    // Whatever is asked for, it connects to that server.
    const proxy = createServer(async (client) => {
      client.on('error', () => {})
      await once(client, 'data')
      client.write(Buffer.from([5, 0]))
      await once(client, 'data')
      client.write(Buffer.from([5, 0, 0, 1, 0, 0, 0, 0, 0, 0]))
      client.pipe(connect(Number(new URL(server.url).port), '127.0.0.1').on('error', () => {})).pipe(client)
    }).listen(0, '127.0.0.1')
    await once(proxy, 'listening')
    t.after(() => (proxy.close(), server.close()))
    await save({ url: 'http://127.0.0.2:9/mcp' })
    const { code, stdout } = await testWith(t, { all_proxy: `socks5://127.0.0.1:${proxy.address().port}` })
    assert.equal(code, 0, stdout)
  })
})
