import assert from 'node:assert/strict'
import { mkdirSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { useApp } from '../support/browser.ts'
import { OLD_HOST } from '../support/site.ts'
import { onHosts } from '../support/world.ts'

const prepare = ({ site }) => (site.env.TOOLROOM_FAULT = 'hurry:quiet')

onHosts('learning and projects in the browser', { hosts: [OLD_HOST], prepare }, (world) => {
  const app = useApp(world)
  const button = (name, within = app.panel) => within.getByRole('button', { name, exact: true })

  test('the offer is made once, the chip counts proposals, and each can be kept, edited or rejected', async () => {
    const layer = { workspace: world.site.workspace }
    await world.call('memory.save', { scene: '_project', layer, name: 'tooling', body: 'This repo uses npm.' })
    const replaces = (await world.call('memory.list', { layer })).items[0].id
    await app.openPanel('Memories')
    await button('Turn on').click()
    await button('Turn on').waitFor({ state: 'detached' })
    await app.closePanel()
    const notes = [
      { name: 'tooling', text: 'This repo uses pnpm.', quote: 'repo uses pnpm now', replaces },
      { name: 'merging', text: 'Squash commits.', quote: 'always squash commits' },
      { name: 'tone', text: 'Be terse.', quote: 'please be terse' },
    ]
    const said = 'The repo uses pnpm now. We always squash commits, and please be terse.'
    await world.say(await world.conversation(), `${said}\nNOTES ${JSON.stringify(notes)}`)
    await app.page.getByRole('button', { name: /Proposed notes: 3/ }).click()
    await app.page.getByRole('menuitem', { name: 'Proposed notes: 3' }).click()
    const row = (text) =>
      app.panel
        .getByRole('list', { name: /^Proposed/ })
        .getByRole('listitem')
        .filter({ hasText: text })
    await row('pnpm').getByText('This repo uses npm.').waitFor()
    await app.shoot('inbox')
    assert.deepEqual(await app.accessibilityFaults(), [])
    await button('Replace').click()
    await button('Reject', row('terse')).click()
    await button('Edit or move it first', row('Squash')).click()
    await app.dialog.getByLabel('Text').fill('Squash commits before merging.')
    await app.dialog.getByLabel('Belongs to').selectOption('global')
    await button('Keep', app.dialog).click()
    await app.panel.getByText('Learned', { exact: true }).waitFor()
    const { items } = await world.call('memory.list', { layer })
    assert.deepEqual(
      items.map(({ id, description }) => [id, description]),
      [
        ['global/merging', 'Squash commits before merging.'],
        [replaces, 'This repo uses pnpm.'],
      ],
    )
  })

  test("a moved project's memories are pointed at its new folder", async () => {
    const [old, moved] = ['old', 'moved'].map((name) => join(world.site.root, name))
    mkdirSync(old)
    await world.call('memory.save', { scene: '_project', layer: { workspace: old }, name: 'port', body: '8080' })
    renameSync(old, moved)
    await world.call('settings.set', { learn: false })
    await button('Choose its new folder').click()
    await app.dialog.getByLabel('Folder', { exact: true }).fill(moved)
    await button('Choose this folder', app.dialog).click()
    await button('Choose its new folder').waitFor({ state: 'detached' })
    assert.equal((await world.call('memory.list', { layer: { workspace: moved }, scene: '_project' })).total, 1)
    await app.shoot('project-memories')
    assert.deepEqual(app.errors, [])
  })
})
