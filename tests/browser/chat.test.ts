import assert from 'node:assert/strict'
import { test } from 'node:test'
import { useApp, withWorkspaceDouble } from '../support/browser.ts'
import { onHosts } from '../support/world.ts'

onHosts('managing from the chat box', { prepare: withWorkspaceDouble }, (world) => {
  const app = useApp(world)

  test('the chip asks for the token once', async () => {
    await world.call('scene.save', { name: 'Work' })
    await world.call('access.set', { token: 'open sesame' })
    await app.page.getByRole('button', { name: 'Scene: No scene' }).click()
    await app.page.getByRole('menuitemradio', { name: 'Work' }).click()
    await app.dialog.getByLabel('Access token', { exact: true }).fill('open sesame')
    await app.shoot(`token-${world.version}`)
    await app.page.keyboard.press('Enter')
    await app.page.getByRole('button', { name: 'Scene: Work' }).waitFor()
    assert.deepEqual(await app.accessibilityFaults(), [])
    assert.deepEqual(app.errors, [])
  })
})
