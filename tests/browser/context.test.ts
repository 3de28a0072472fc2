import assert from 'node:assert/strict'
import { before, test } from 'node:test'
import { useApp } from '../support/browser.ts'
import { OLD_HOST, realServer } from '../support/site.ts'
import { eventually } from '../support/wait.ts'
import { onHosts } from '../support/world.ts'

function prepare({ site }) {
  site.write(
    'dsh/skills/tide-times/SKILL.md',
    '---\nname: tide-times\ndescription: Tells when the tide is high\n---\nBody',
  )
}

onHosts('the context view in the browser', { hosts: [OLD_HOST], prepare }, (world) => {
  before(async () => {
    await world.call('mcp.save', { name: 'files', ...realServer('filesystem', world.site.workspace) })
    await world.call('mcp.save', { name: 'notes', ...realServer('memory') })
    await world.call('memory.save', { scene: 'global', name: 'tone', body: 'Answer in <b>few</b> words.' })
    await world.call('preset.save', { name: 'terse', body: 'x'.repeat(100) })
    await world.call('scene.save', { name: 'lean', mcp: [] })
    await world.say(await world.conversation())
  })
  const app = useApp(world)
  const total = async () =>
    Number((await app.panel.getByRole('heading', { name: /in each request/ }).innerText()).replace(/\D/g, ''))
  const open = (name = 'Overview') => app.openPanel(name)

  test('it shows costs and the injected text, and a switch in it changes the total', async () => {
    await open()
    const before = await total()
    await app.panel
      .getByRole('img', { name: /^Estimate: ~[\d,]+ tokens in each request · not used yet/ })
      .first()
      .waitFor()
    await app.shoot('context')
    assert.deepEqual(await app.accessibilityFaults(), [])
    await app.panel.getByRole('button', { name: 'Tools of files' }).click()
    await app.panel.getByRole('switch', { name: 'files/edit_file' }).click()
    await eventually(async () => assert.ok((await total()) < before))
    await app.shoot('context-tools')
    await app.panel.getByRole('button', { name: 'Memories', exact: true }).click()
    await app.panel.getByText('Answer in <b>few</b> words.').waitFor()
  })

  test('advice takes one click, and Undo takes it back', async () => {
    const before = await total()
    await app.panel.getByText(/22 tools cost ~[\d,]+ tokens/).waitFor()
    await app.panel.getByRole('button', { name: 'Load on demand' }).click()
    await app.panel.getByText('On-demand search').waitFor()
    assert.ok((await total()) < before / 2)
    await app.page.getByRole('button', { name: 'Undo' }).last().click()
    await eventually(async () => assert.equal(await total(), before))
  })

  test('a smaller allowance puts tools on demand, and writes no switch', async () => {
    const field = app.panel.getByLabel('Most tokens for tools, skills and subagents')
    await field.fill('lots')
    await app.panel.getByRole('alert').getByText('whole number').waitFor()
    await field.fill('2k')
    await field.press('Enter')
    await app.panel.getByText(/saved by loading on demand/).waitFor()
    await app.panel.getByLabel('Loading of notes').getByText('Auto: on demand').waitFor({ state: 'attached' })
    await app.shoot('context-budget')
    await app.panel.getByRole('button', { name: 'Inherit', exact: true }).click()
  })

  test("costs show on a tab's rows, on the chip's menu and in a scene's preview", async () => {
    const panel = await app.openPanel('Memories')
    await panel.getByRole('img', { name: /^Estimate: ~\d+ tokens/ }).waitFor()
    await app.openPanel('Prompts')
    await panel.getByRole('img', { name: /^Estimate: ~2\d tokens/ }).waitFor()
    await app.closePanel()
    await app.page.getByRole('button', { name: /^Scene: / }).click()
    await app.page.getByText(/~[\d,]+ tokens in each request/).waitFor()
    await app.page.keyboard.press('Escape')
    await app.openPanel('Scenes')
    await panel
      .getByRole('listitem')
      .filter({ hasText: 'lean' })
      .getByRole('button', { name: /^Enter/ })
      .click()
    await app.dialog.getByText(/~[\d,]+ fewer tokens in each request/).waitFor()
    await app.shoot('context-scene')
  })

  test('it speaks Chinese', async () => {
    await app.open({ language: 'zh', theme: 'dark' })
    await open('概览')
    await app.panel.getByText(/个工具约占/).waitFor()
    await app.shoot('context-zh-dark')
    assert.deepEqual([await app.accessibilityFaults(), app.errors], [[], []])
  })
})
