import assert from 'node:assert/strict'
import { chmodSync } from 'node:fs'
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

  test('ends although it is behind a launcher and ignores the end of its input', async () => {
    const { command, args } = oddServer('stubborn')
    const line = [command, ...args].map((word) => `"${word}"`).join(' ')
    // As npm writes them: Windows has to find the first from the name of the second.
    world.site.write('bin/odd.cmd', `@${line}\r\n`)
    const launcher = world.site.write('bin/odd', `#!/bin/sh\n${line}\nexit $?\n`)
    chmodSync(launcher, 0o755)
    await world.call('mcp.save', { name: 'odd', command: launcher, args: [] })
    await runAndStop(() => world.call('mcp.stop', { name: 'odd' }))
  })

  for (const signal of ['SIGTERM', 'SIGKILL'] as const) {
    test(`ends with its launcher when DSH gets ${signal}`, async () => {
      const server = await pidOf(world, await world.conversation(), 'odd')
      await world.process.stop(signal)
      await untilGone(server)
      await world.restart()
    })
  }

  test('after 30 minutes without a turn starts again too', async () => {
    await world.call('mcp.save', { name: 'odd', ...oddServer() })
    await world.restart(() => (world.site.env.TOOLROOM_FAULT = 'hurry:idle'))
    const { session, first } = await runAndStop(() => {})
    assert.notEqual(await pidOf(world, session, 'odd'), first)
  })
})
