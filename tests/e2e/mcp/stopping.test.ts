import assert from 'node:assert/strict'
import { test } from 'node:test'
import { OLD_HOST } from '../../support/site.ts'
import { onHosts } from '../../support/world.ts'
import { oddServer, pidOf, untilGone, untilStatus } from './support.ts'

onHosts('a server that is stopped', { hosts: [OLD_HOST] }, (world) => {
  async function runAndStop(stop) {
    const session = await world.conversation()
    const first = await pidOf(world, session, 'odd')
    await stop()
    await untilGone(first)
    await untilStatus(world, 'odd', 'stopped')
    return { session, first }
  }

  test('by the user starts again at the next turn that wants it', async () => {
    await world.call('mcp.save', { name: 'odd', ...oddServer() })
    const { session, first } = await runAndStop(() => world.call('mcp.stop', { name: 'odd' }))
    assert.notEqual(await pidOf(world, session, 'odd'), first)
  })

  test('after 30 minutes without a turn does so too', async () => {
    const preload = new URL('../fixtures/short-idle.mjs', import.meta.url)
    await world.restart(() => (world.site.env.NODE_OPTIONS = `--import=${preload.href}`))
    const { session, first } = await runAndStop(() => {})
    assert.notEqual(await pidOf(world, session, 'odd'), first)
  })
})
