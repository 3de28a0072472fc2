import assert from 'node:assert/strict'
import { globSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { root } from '../../scripts/lib/run.mjs'
import { useApp } from '../support/browser.ts'
import { OLD_HOST } from '../support/site.ts'
import { eventually } from '../support/wait.ts'
import { onHosts } from '../support/world.ts'

const fixture = (name) => readFileSync(join(root, 'crates/core/fixtures/transcripts', name))
const HOSTILE = '<img src=x onerror="window.wasRun=1">'

function prepare({ site }) {
  site.write('home/.claude/projects/-srv-demo/beans.jsonl', fixture('claude-split-meta-tools.jsonl'))
  site.write('home/.codex/sessions/2026/03/02/rollout-1.jsonl', fixture('codex-written-twice.jsonl'))
}

onHosts('sessions in the browser', { hosts: [OLD_HOST], prepare }, (world) => {
  const app = useApp(world)
  const button = (name, within = app.panel) => within.getByRole('button', { name, exact: true })
  const row = (text) => app.panel.locator('.tr-row').filter({ hasText: text })

  test('import what is found and what is uploaded', async () => {
    await app.openPanel('Sessions')
    await app.panel.getByText('Nothing is archived here').waitFor()
    await button('Import').click()
    await button('Bean count', app.dialog).click()
    await app.dialog.getByText('Damaged lines skipped: 1.').waitFor()
    await app.dialog.getByText('The east bed leads by five.').waitFor()
    await app.page.keyboard.press('Escape')
    await app.dialog.getByLabel('All that are new (2)').check()
    await app.dialog.getByLabel('Workspace').selectOption('workspace')
    await button('Import 2', app.dialog).click()
    await app.dialog.getByText('Imported', { exact: true }).nth(1).waitFor()
    await app.shoot('sessions-import')
    assert.deepEqual(await app.accessibilityFaults(), [])

    const chooser = app.page.waitForEvent('filechooser')
    await button('Upload', app.dialog).click()
    await (
      await chooser
    ).setFiles([
      { name: 'a.txt', mimeType: 'text/plain', buffer: Buffer.from(`User: ${HOSTILE}\nAI: ${HOSTILE} 菜园`) },
      { name: 'b.txt', mimeType: 'text/plain', buffer: Buffer.from('only a note') },
    ])
    await app.dialog.getByText('b.txt: This is not a transcript').waitFor()
    await button('Import 1', app.dialog).click()
    await app.dialog.getByText('Imported', { exact: true }).waitFor()
    await button('Close', app.dialog).click()
    await row('Name one overdue book.').waitFor()
    await eventually(() => assert.deepEqual(readdirSync(join(world.site.dshHome, 'toolroom/uploads')), []))
    await app.page.getByRole('treeitem').getByText('Name one overdue book.').waitFor()
  })

  test('search, preview without running anything, and jump', async () => {
    await app.panel.getByLabel('Search all conversations').fill('菜')
    await app.panel.getByText('Conversations found: 2').waitFor()
    assert.deepEqual(await app.panel.locator('mark').allTextContents(), ['菜', '菜'])
    await app.shoot('sessions-search')
    await button(HOSTILE).click()
    await app.dialog.getByRole('log').getByText('菜园').waitFor()
    assert.deepEqual(
      [await app.page.locator('.tr-root img').count(), await app.page.evaluate('window.wasRun')],
      [0, undefined],
    )
    await app.page.keyboard.press('Escape')

    await app.panel.getByLabel('Date').selectOption('Between…')
    await app.panel.getByLabel('To', { exact: true }).fill('2026-03-03')
    await app.panel.getByText('Conversations found: 1').waitFor()
    assert.deepEqual(await app.accessibilityFaults(), [])
    await button('Open', row('Bean count')).click()
    await app.panel.waitFor({ state: 'detached' })
    await app.page.getByText('The east bed leads by five.').waitFor()
    await app.shoot('sessions-opened')
  })

  test('archive, export and delete in a batch, and register a workspace again', async () => {
    const path = join(world.site.write('orchard/README', ''), '..')
    const paths = ['Apples', 'Pears'].map((name) => world.site.write(`${name}.txt`, `User: ${name}\nAI: Ripe.`))
    await world.call('session.import', { paths, workspace: path })
    const orchard = async () => (await world.host.rpc('workspace.list')).items.find((item) => item.path === path)
    await world.host.rpc('workspace.delete', { workspaceId: (await orchard()).workspaceId })

    await app.openPanel('Sessions')
    await button('Show all conversations').click()
    await button('Add as workspace').click()
    await eventually(async () => assert.equal((await orchard()).sessionIds.length, 2))
    await app.panel.getByLabel('Select all in orchard').check()
    await button('Archive').click()
    await row('Pears').getByText('Archived').waitFor()
    await app.panel.getByLabel('Select all in orchard').check()
    await app.shoot('sessions-list')
    assert.deepEqual(await app.accessibilityFaults(), [])

    await button('Export').click()
    const download = app.page.waitForEvent('download')
    await button('Export', app.dialog).click()
    assert.match(readFileSync(await (await download).path(), 'latin1'), /^PK[^]*Apples\.md[^]*Pears\.md/)

    const logs = () => globSync('sessions/*orchard*/*', { cwd: world.site.dshHome })
    await button('Delete').click()
    await app.dialog.getByText('This cannot be undone').waitFor()
    assert.equal(logs().length, 2)
    await button('Delete for good', app.dialog).click()
    await row('Pears').waitFor({ state: 'detached' })
    assert.deepEqual([logs(), app.errors], [[], []])
  })

  test('a long import shows its progress, and Cancel keeps what was done', async () => {
    const before = (await world.call('session.list')).total
    const paths = Array.from({ length: 1000 }, (_, at) =>
      world.site.write(`many/${at}.txt`, `User: Note ${at}\nAI: Yes.`),
    )
    await button('Import').click()
    await app.dialog.getByLabel('File or folder').fill(join(paths[0], '..'))
    await app.page.keyboard.press('Enter')
    await button('Import 1000', app.dialog).click()
    await app.dialog.getByText(/^Note \d+ [1-9]\d* \/ 1000$/).waitFor()
    await button('Cancel', app.dialog).click()
    await app.dialog.getByRole('progressbar').waitFor({ state: 'detached' })
    const imported = (await world.call('session.list')).total - before
    assert.ok(imported > 0 && imported < 1000, `${imported} were imported`)
    await button(`Import ${1000 - imported}`, app.dialog).waitFor()
    await button('Close', app.dialog).click()
  })

  // So few conversations are indexed before the first answer, so the answers are marked as incomplete on their way.
  test('while the index is incomplete its progress shows, and the list asks again by itself', async () => {
    let indexing = { done: 3, total: 9 }
    await app.page.route('**/dsh-toolroom/api', async (route) => {
      if (!indexing || route.request().postDataJSON().op !== 'session.list') return route.fallback()
      const { value } = await (await route.fetch()).json()
      return route.fulfill({ json: { ok: true, value: { ...value, indexing } } })
    })
    await app.panel.getByLabel('Show', { exact: true }).selectOption('archived')
    await app.panel.getByText('Indexing conversations 3 / 9').waitFor()
    indexing = null
    await app.panel.getByText('Nothing is archived here').waitFor()
    assert.deepEqual(app.errors, [])
  })

  test('retention asks first, in Chinese too', async () => {
    const { items } = await world.call('session.list')
    await world.host.rpc('workspace.archiveSession', { sessionId: items.at(-1).id })
    await app.open({ language: 'zh', theme: 'dark' })
    await app.openPanel('会话')
    await app.panel.getByLabel('自动删除已归档的对话').selectOption('30')
    assert.equal((await world.call('settings.get')).sessionRetentionDays, null)
    await button('开启', app.dialog).click()
    await app.page.getByText('已归档对话的保留时间：30 天').waitFor()
    await row('保留至').waitFor()
    await app.shoot('sessions-zh-dark')
    assert.ok((await world.call('session.list', { archived: true })).items[0].archivedAt)
  })
})
