import assert from 'node:assert/strict'
import { before, test } from 'node:test'
import { useApp } from '../support/browser.ts'
import { OLD_HOST } from '../support/site.ts'
import { eventually } from '../support/wait.ts'
import { onHosts } from '../support/world.ts'

// The memory editor shows a conflict in its own way, which memories.test.ts covers.
const EDITORS = [
  { tab: 'Scenes', kind: 'scene', field: 'description' },
  { tab: 'MCP', kind: 'mcp', field: 'note', more: { transport: 'stdio', command: 'idle' } },
  { tab: 'Skills', kind: 'skill', field: 'description', more: { body: 'Body' } },
  { tab: 'Subagents', kind: 'persona', field: 'description', more: { body: 'Body' } },
  { tab: 'Prompts', kind: 'preset', field: 'description', more: { body: 'Body' } },
  { tab: 'Prompts', kind: 'quickPrompt', field: 'description', more: { body: 'Body' } },
  { tab: 'CLI tools', kind: 'cli', field: 'note' },
]
const nameOf = (kind) => `our-${kind.toLowerCase()}`

onHosts('two browsers', { hosts: [OLD_HOST] }, (world) => {
  const [first, second] = [useApp(world), useApp(world)]
  before(async () => {
    for (const { kind, field, more } of EDITORS)
      await world.call(`${kind}.save`, { name: nameOf(kind), [field]: 'Old', ...more })
  })

  for (const { tab, kind, field } of EDITORS) {
    test(`the second to save a ${kind} in ${tab} sees the other's text before it replaces it`, async () => {
      const name = nameOf(kind)
      const stored = async () => (await world.call(`${kind}.list`)).items.find((it) => it.name === name)[field]
      const save = (app) => app.dialog.getByRole('button', { name: 'Save', exact: true }).click()
      for (const [app, text] of [
        [first, 'From the first'],
        [second, 'From the second'],
      ]) {
        await (await app.openPanel(tab)).getByRole('button', { name: `More for ${name}` }).click()
        await app.page.getByRole('menuitem', { name: /^Edit/ }).click()
        await app.dialog.getByLabel(field === 'note' ? 'Note for the model' : 'Description').fill(text)
      }
      await save(first)
      await first.dialog.waitFor({ state: 'detached' })
      await save(second)
      await second.dialog
        .getByRole('alert')
        .getByText(/changed elsewhere[^]*From the first/)
        .waitFor()
      assert.equal(await stored(), 'From the first')
      await save(second)
      await second.dialog.waitFor({ state: 'detached' })
      assert.equal(await stored(), 'From the second')
    })
  }

  test('with 5,000 memories open, a change to one fetches less than 100 KB', async () => {
    for (let n = 0; n < 5000; n++)
      world.site.write(`dsh/toolroom/memories/global/m${n}.md`, `Fact ${n}. ${'More words. '.repeat(40)}`)
    const sizes = []
    let pending = 0
    await first.page.route('**/dsh-toolroom/api', async (route) => {
      pending++
      const response = await route.fetch()
      sizes.push((await response.body()).length)
      await route.fulfill({ response })
      pending--
    })
    const row = (await first.openPanel('Memories')).locator('.tr-row', { hasText: 'Fact 0.' })
    // The row's switch and its cost come from two long answers.
    async function shows(checked, cost) {
      await row.getByRole('switch', { checked }).waitFor()
      await row.getByText(cost).waitFor()
      await eventually(() => assert.equal(pending, 0))
    }
    await shows(true, /^~\d+ tok$/)
    sizes.length = 0
    await world.call('switch.set', { kind: 'memory', ids: ['global/m0'], state: 'off' })
    await shows(false, /^\(~\d+ tok\)$/)
    const total = sizes.reduce((sum, size) => sum + size, 0)
    assert.ok(total > 0 && total < 100_000, `${total} bytes in ${sizes}`)
  })
})
