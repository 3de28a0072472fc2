import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { useApp } from '../support/browser.ts'
import { OLD_HOST } from '../support/site.ts'
import { eventually } from '../support/wait.ts'
import { onHosts, toolCall } from '../support/world.ts'

function prepare({ site }) {
  const fixture = join(import.meta.dirname, '../../crates/core/fixtures/personas/claude-comma-tools.md')
  site.write('home/.claude/agents/menu.md', readFileSync(fixture))
  site.write('dsh/AGENTS.md', 'My own rules.')
}

onHosts('personas, prompts and model tools in the browser', { hosts: [OLD_HOST], prepare }, (world) => {
  const app = useApp(world)
  const row = (name) => app.panel.getByRole('listitem').filter({ has: app.page.getByText(name, { exact: true }) })
  const press = (name, within = app.panel) => within.getByRole('button', { name, exact: true }).click()

  async function choose(name, item) {
    await press(`More for ${name}`)
    await app.page.getByRole('menuitem', { name: item }).click()
  }

  async function inspect(name) {
    await app.shoot(name)
    assert.deepEqual([await app.accessibilityFaults(), app.errors], [[], []])
  }

  test('write a persona, import another, export it, and approve a run', async () => {
    await app.openPanel('Subagents')
    await press('New subagent')
    await app.dialog.getByLabel('Name', { exact: true }).fill('reviewer')
    await app.dialog.getByLabel('Instructions').fill('You review code.')
    await app.dialog.getByLabel('Model', { exact: true }).selectOption({ index: 1 })
    await app.dialog.getByLabel('Reasoning effort').selectOption({ index: 1 })
    await app.dialog.getByRole('combobox', { name: 'Tools', exact: true }).selectOption('allowList')
    await app.dialog.getByLabel('Allowed').fill('mcp__nobody__*, web_*')
    await app.dialog.getByText('Not known here: mcp__nobody__*.').waitFor()
    await app.dialog.getByLabel('Allowed').fill('read, gerp')
    await app.dialog.getByText('Not known here: gerp').waitFor()
    await app.dialog.getByLabel('Other tools in an agent preset').selectOption('minimal')
    await inspect('persona-editor')
    await press('Save', app.dialog)
    await row('reviewer').getByRole('switch').click()
    const { tools, toolsByPreset, model, reasoningEffort } = await world.call('persona.get', { name: 'reviewer' })
    assert.deepEqual(
      [tools, Object.keys(toolsByPreset), !model, !reasoningEffort],
      [['read', 'gerp'], ['minimal'], false, false],
    )

    await press('Import')
    await app.dialog.getByText('Agent(shopper, taster)').waitFor()
    await inspect('persona-import')
    await press('Import 1', app.dialog)
    await row('menu-checker').getByRole('switch', { checked: false }).waitFor()
    const download = app.page.waitForEvent('download')
    await choose('menu-checker', 'Export')
    assert.match(readFileSync(await (await download).path(), 'utf8'), /You check menus/)
    await inspect('personas')

    await app.closePanel()
    await app.send(toolCall('subagent_manager_run', { agent: 'reviewer', task: 'Check it' }))
    await app.page.getByText(/^Run a subagent.*"reviewer"/).waitFor()
    await app.shoot('consent-card')
    await app.page.getByRole('button', { name: /^Allow/ }).click()
    await eventually(() => assert.ok(world.model.requests.some(({ system }) => system.includes('You review code.'))))
  })

  test('use a preset here, apply it globally, see a hand edit flagged, and go back', async () => {
    const file = join(world.site.dshHome, 'AGENTS.md')
    await app.openPanel('Prompts')
    for (const [button, name] of [
      ['New preset', 'terse'],
      ['New quick prompt', 'explain'],
    ]) {
      await press(button)
      await app.dialog.getByLabel('Name', { exact: true }).fill(name)
      await app.dialog.getByLabel('Text').fill('Be brief.')
      await press('Save', app.dialog)
      await row(name).waitFor()
    }
    await choose('terse', 'Apply everywhere')
    await app.panel.getByText('Holds preset terse').waitFor()
    world.site.write(file, 'Edited since.')
    await press('Use here', row('original'))
    await app.panel.getByText('The conversation uses preset original.').waitFor()
    await app.panel.getByText('Edited by hand').waitFor()
    await inspect('prompts')
    await press('Un-apply')
    await row('hand-edited').waitFor()
    assert.equal(readFileSync(file, 'utf8'), 'My own rules.')
  })

  test('switch a model tool and save the choice as a set', async () => {
    await app.openPanel('Host')
    const sets = Promise.withResolvers()
    await app.page.route('**/dsh-toolroom/api', async (route) => {
      if (route.request().postData()?.includes('modelToolSet.list')) await sets.promise
      await route.continue()
    })
    await app.panel.getByRole('button', { name: /Model tools.*8 of 28 on/ }).click()
    await row('scene_manager_switch').waitFor()
    assert.equal(await app.panel.getByRole('button', { name: 'Save as a set' }).count(), 0, 'before the sets are known')
    sets.resolve()
    await row('scene_manager_switch').getByRole('switch').click()
    await press('Save as a set')
    await app.dialog.getByLabel('Name').fill('with scenes')
    await press('Save', app.dialog)
    await app.panel.getByRole('button', { name: 'Delete set' }).scrollIntoViewIfNeeded()
    await inspect('model-tools')
    assert.ok((await world.call('modelToolSet.list')).items.at(-1).tools.includes('scene_manager_switch'))
  })

  test('the tabs speak Chinese', async () => {
    await app.open({ language: 'zh', theme: 'dark' })
    await app.openPanel('提示词')
    await row('terse').getByRole('button', { name: '在此使用' }).waitFor()
    await app.shoot('prompts-zh-dark')
    await app.openPanel('子代理')
    await press('reviewer 的更多操作')
    await app.page.getByRole('menuitem', { name: '编辑或重命名' }).click()
    await app.dialog.getByLabel('名称', { exact: true }).fill('menu-checker')
    await press('保存', app.dialog)
    await app.dialog.getByRole('alert').getByText('已有名为').waitFor()
    await inspect('persona-editor-zh-dark')
  })
})
