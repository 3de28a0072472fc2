import assert from 'node:assert/strict'
import { join } from 'node:path'
import { test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { realServer } from '../support/site.ts'
import { eventually } from '../support/wait.ts'
import { onHosts, serversOf } from '../support/world.ts'

function prepare({ site }) {
  const name = pathToFileURL(join(import.meta.dirname, 'fixtures/reloader.mjs')).href
  const config = { entry: pathToFileURL(join(site.packageDir(), 'dist/host.js')).href }
  const rows = [{ id: 'toolroom', disabled: true }, { insert: [{ id: 'reloader', name, config }] }]
  site.write('dsh/cordis.patch.yml', JSON.stringify(rows))
}

onHosts('unloading', { prepare }, (world) => {
  async function reloader(action) {
    const value = await (await fetch(`${world.host.origin}/reloader/${action}`)).json()
    assert.equal(value.error, undefined)
    return value
  }

  test('50 times leaves no tool, listener, timer, thread or child process behind', async () => {
    await world.site.toolroom('call', 'mcp.save', JSON.stringify({ name: 'notes', ...realServer('memory') }))
    const session = await world.conversation()
    const bare = await world.say(session)
    const before = await reloader('count')

    for (let round = 0; round < 50; round++) {
      await reloader('load')
      // Most rounds unload it while its server is still starting.
      if (round % 24 === 0) {
        await eventually(() => world.call('mcp.list'))
        assert.deepEqual(serversOf(await world.say(session)), ['notes'])
        const loaded = await reloader('count')
        for (const what of Object.keys(before)) assert.notDeepEqual(loaded[what], before[what], `${what} are not seen`)
      } else {
        await new Promise((done) => setTimeout(done, round))
      }
      await reloader('unload')
    }
    await eventually(async () => assert.deepEqual(await reloader('count'), before), 30_000)
    assert.deepEqual((await world.say(session)).tools, bare.tools)
  })
})
