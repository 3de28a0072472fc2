import assert from 'node:assert/strict'
import { request } from 'node:http'
import { test } from 'node:test'
import { NEW_HOST } from '../support/site.ts'
import { onHosts } from '../support/world.ts'

onHosts('the HTTP route', {}, (world) => {
  // fetch would not let a test set Host or Origin.
  function statusOf(overrides, body = JSON.stringify({ op: 'scene.save', args: { name: 'sneaked' } })) {
    const all = { ...world.host.headers, 'x-dsh-plugin': 'dsh-toolroom', ...overrides }
    const headers = Object.fromEntries(Object.entries(all).filter(([, value]) => value !== undefined))
    return new Promise((done, failed) => {
      request(`${world.host.origin}/dsh-toolroom/api`, { method: 'POST', headers }, (res) =>
        done(res.resume().statusCode),
      )
        .on('error', failed)
        .end(body)
    })
  }

  test('refuses a foreign Origin or Host, a missing header, and no login where the host has one', async () => {
    assert.equal(await statusOf({ origin: 'http://other.example' }), 403)
    assert.equal(await statusOf({ origin: 'null' }), 403)
    assert.equal(await statusOf({ host: 'other.example' }), 403)
    assert.equal(await statusOf({ 'x-dsh-plugin': undefined }), 403)
    if (world.version === NEW_HOST) assert.equal(await statusOf({ cookie: undefined }), 401)
    assert.equal((await world.call('scene.list')).total, 0)
    assert.equal(await statusOf({ origin: world.host.origin }), 200)
    assert.equal((await world.call('scene.list')).total, 1)
  })

  test("answers a malformed body with 400, and an operation's own failure with 200", async () => {
    for (const body of ['{', 'null', '{"args":{}}']) assert.equal(await statusOf({}, body), 400)
    assert.equal(await statusOf({}, '{"op":"scene.enter","args":{"name":"nope"}}'), 200)
  })

  test('takes a body with a byte order mark, or with half a surrogate pair', async () => {
    const args = { scene: 'global', name: 'cut', body: 'Cut \ud83d' }
    assert.equal(await statusOf({}, `\ufeff${JSON.stringify({ op: 'memory.save', args })}`), 200)
    assert.equal((await world.call('memory.get', { id: 'global/cut' })).body.trim(), 'Cut \ufffd')
  })

  test("keeps the shim's own operations out of reach", async () => {
    assert.equal((await world.reply('health.report', { during: 'a', cause: 'b' })).error.code, 'op.unknown')
  })

  test("answers in the caller's language", async () => {
    const { error } = await world.reply('scene.enter', { name: 'nope' }, { 'x-toolroom-language': 'zh' })
    assert.match(error.message, /没有名为“nope”的场景/)
  })
})
