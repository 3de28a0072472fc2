import assert from 'node:assert/strict'
import { readdirSync, readFileSync, renameSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { App } from '../support/browser.ts'
import { OLD_HOST } from '../support/site.ts'
import { eventually } from '../support/wait.ts'
import { onHosts } from '../support/world.ts'

onHosts('when Toolroom is broken, DSH boots and chats', {}, (world) => {
  async function assertChatsAndExplains(problem) {
    assert.equal((await world.host.turn(await world.conversation(), 'SAY still here')).reply, 'still here')
    const health = await world.reply('health.get')
    assert.match(health.ok ? health.value.problems[0].message : health.error.message, problem)
    if (world.version !== OLD_HOST) return
    const app = new App(world)
    try {
      await app.open()
      await (
        await app.openPanel(undefined, { isEverywhere: true })
      )
        .getByRole('alert')
        .getByText(problem)
        .first()
        .waitFor()
      assert.deepEqual(app.errors, [])
    } finally {
      await app.browser?.close()
    }
  }

  test('with a corrupt state.db, which comes back from the last good copy', async () => {
    await world.call('scene.save', { name: 'kept' })
    const data = join(world.site.dshHome, 'toolroom')
    // Windows gives a host that is stopped no time to finish its copy.
    await eventually(() => assert.ok(readFileSync(join(data, 'state.good.db')).includes('"kept"')))
    await world.restart(() => {
      for (const ending of ['-wal', '-shm']) rmSync(join(data, `state.db${ending}`), { force: true })
      world.site.write('dsh/toolroom/state.db', 'junk '.repeat(1000))
    })
    await assertChatsAndExplains(/state\.db was damaged and has been restored/)
    assert.equal((await world.call('scene.list')).items[0].name, 'kept')
    for (const name of readdirSync(data)) if (name.includes('corrupt')) rmSync(join(data, name))
  })

  test('with a panic in the core at every step', async () => {
    await world.restart(() => (world.site.env.TOOLROOM_FAULT = 'panic:conversation.plan'))
    delete world.site.env.TOOLROOM_FAULT
    await assertChatsAndExplains(/Toolroom hit a bug in conversation\.plan/)
  })

  test('with an addon of another version', async () => {
    const manifest = join(world.site.packageDir(), 'package.json')
    const installed = readFileSync(manifest, 'utf8')
    const updated = JSON.stringify({ ...JSON.parse(installed), version: '99.0.0' })
    await world.restart(() => world.site.replace(manifest, updated))
    await assertChatsAndExplains(/did not load \(it is version [\d.]+, but the plugin is 99\.0\.0\)/)
    world.site.replace(manifest, installed)
  })

  test('with the addon file missing', async () => {
    const addon = join(world.site.packageDir(), 'dist', `toolroom.${process.platform}-${process.arch}.node`)
    await world.restart(() => renameSync(addon, `${addon}.gone`))
    await assertChatsAndExplains(/native module for .* did not load/)
  })
})
