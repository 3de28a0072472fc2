import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { useApp } from '../support/browser.ts'
import { OLD_HOST } from '../support/site.ts'
import { writeSkill } from '../support/skills.ts'
import { onHosts } from '../support/world.ts'

const ZIP = join(import.meta.dirname, '../../crates/core/fixtures/zips/github-many-skills.zip')
const MARKUP = `---
name: Odd One
description: Use when: asked
when_to_use: On Mondays
---
# Heading

Some **bold** text, \`a < b\` and [a link](javascript:window.ran=1). <img src=x onerror="window.ran=1">

<script>window.ran = 1</script>

![picture](missing.png)

| Step | Tool |
|---|---|
| 1 | spade |
`

function prepare({ site }) {
  for (const name of ['plain', 'twin']) writeSkill(site, 'dsh/skills', name)
  writeSkill(site, 'home/.agents/skills', 'twin')
  for (let index = 0; index < 300; index++)
    writeSkill(site, 'home/.claude/skills', `bulk-${String(index).padStart(3, '0')}`)
  writeSkill(site, 'home/kit', 'from-kit')
  site.write('dsh/skills/odd/SKILL.md', MARKUP)
  site.write('dsh/skills/plain/scripts/run-cli.sh', 'CliCommandName="plain-cli"\nprintf "Commands:\\n  sow  S\\n"\n')
  site.write(
    'dsh/skills/plain/scripts/cli-state.sh',
    `echo '{"cliExists":true,"update":{"needUpdate":true},"apiKey":{"present":false}}'`,
  )
  symlinkSync(join(site.root, 'gone'), join(site.home, '.claude/skills/dangling'), 'junction')
}

onHosts('skills in the browser', { hosts: [OLD_HOST], prepare }, (world) => {
  const app = useApp(world)
  const button = (within, name) => within.getByRole('button', { name, exact: true })
  const row = (text) => app.panel.getByRole('listitem').filter({ hasText: text })
  const closeDialog = () => button(app.dialog, 'Close').click()

  test("a switch takes a skill out of the host's own / menu without a reload", async () => {
    const option = (name) => app.page.getByRole('option', { name })
    await app.composer.click()
    await app.page.keyboard.type('/')
    await option('plain').waitFor()
    await app.page.keyboard.press('Backspace')
    const panel = await app.openPanel('Skills')
    await panel.getByText('It links to something that is gone.').waitFor()
    await panel.getByRole('switch', { name: 'plain', exact: true }).click()
    await panel.getByRole('switch', { name: 'plain', checked: false }).waitFor()
    await app.shoot('skills')
    assert.deepEqual(await app.accessibilityFaults(), [])
    await app.closePanel()
    await app.composer.click()
    await app.page.keyboard.type('/')
    await option('odd-one').waitFor()
    await option('plain').waitFor({ state: 'detached' })
    await app.page.keyboard.press('Backspace')
  })

  test('a long list draws only what is in sight, to its end, and filters', async () => {
    const panel = await app.openPanel('Skills')
    await panel.getByRole('group', { name: 'Skills' }).evaluate((list) => list.scrollTo(0, list.scrollHeight))
    await row('bulk-299').waitFor()
    assert.ok((await panel.getByRole('switch').count()) < 30)
    await panel.getByLabel('Filter skills').fill('twin')
    await row('Shadowed by DSH').waitFor()
  })

  test('a shadowed copy says that switching it on has no effect, and can be preferred', async () => {
    await row('Shadowed by DSH').getByRole('switch').click()
    await app.dialog.getByText('would have no effect').waitFor()
    await button(app.dialog, 'Use this copy').click()
    await row('Shadowed by ~/.agents').waitFor()
    await row('Preferred').waitFor()
    await app.panel.getByLabel('Filter skills').fill('')
  })

  test('the details say what was repaired, and draw Markdown without running it', async () => {
    await row('Repaired').getByRole('button', { name: 'odd-one', exact: true }).click()
    for (const text of ['not valid YAML', 'On Mondays', '<script>', 'a < b']) await app.dialog.getByText(text).waitFor()
    await app.dialog.getByRole('cell', { name: 'spade' }).waitFor()
    assert.equal(await app.dialog.locator('.tr-markdown :is(script, img, a)').count(), 0)
    assert.equal(await app.page.evaluate('window.ran'), undefined)
    await app.dialog.getByLabel('Tags').fill('garden, odd')
    await app.page.keyboard.press('Enter')
    await row('garden').waitFor()
    await app.shoot('skill-details')
    assert.deepEqual(await app.accessibilityFaults(), [])
    const [download] = await Promise.all([
      app.page.waitForEvent('download'),
      button(app.dialog, 'Export as ZIP').click(),
    ])
    assert.ok(readFileSync(await download.path()).includes('odd-one/SKILL.md'))
    await closeDialog()
  })

  test('create, edit and delete in the library', async () => {
    const file = join(world.site.dshHome, 'toolroom/skills/mine/SKILL.md')
    await button(app.panel, 'New skill').click()
    await app.dialog.getByLabel('Name').fill('mine')
    await app.dialog.getByLabel('Description').fill('First words')
    await app.dialog.getByLabel('Instructions').fill('Do it well.')
    await button(app.dialog, 'Save').click()
    await button(app.panel, 'More for mine').click()
    await app.page.getByRole('menuitem', { name: 'Edit' }).click()
    await app.dialog.getByLabel('Description').fill('Second words')
    await button(app.dialog, 'Save').click()
    await row('Second words').waitFor()
    assert.match(readFileSync(file, 'utf8'), /Second words[^]*Do it well/)
    await button(app.panel, 'More for mine').click()
    await app.page.getByRole('menuitem', { name: 'Delete' }).click()
    await row('Second words').waitFor({ state: 'detached' })
    assert.ok(!existsSync(file))
  })

  test('add a folder with the picker, remove it and restore it', async () => {
    await button(app.panel, 'Sources').click()
    await button(app.dialog, 'Add a folder').click()
    await button(app.dialog, 'kit').click()
    await button(app.dialog, 'from-kit').waitFor()
    await app.shoot('skill-folder')
    await button(app.dialog, 'Choose this folder').click()
    await button(app.dialog, 'More for Source kit').click()
    await app.page.getByRole('menuitem', { name: 'Remove this source' }).click()
    await button(app.dialog, 'Restore kit').click()
    await app.dialog.getByRole('switch', { name: 'Source kit' }).waitFor()
    await app.shoot('skill-sources')
    assert.equal((await world.call('skill.list', { query: 'from-kit' })).total, 1)
    await closeDialog()
  })

  test('import from a ZIP and from git, and see the diff before an update', async () => {
    await button(app.panel, 'Import').click()
    const [chooser] = await Promise.all([
      app.page.waitForEvent('filechooser'),
      button(app.dialog, 'Choose files…').click(),
    ])
    await chooser.setFiles(ZIP)
    await app.dialog.getByLabel('mulching').uncheck()
    await button(app.dialog, 'Import 1').click()
    await app.dialog.waitFor({ state: 'detached' })
    await row('sowing').waitFor()

    const repo = join(world.site.root, 'repo')
    const git = (...args) =>
      execFileSync('git', ['-c', 'user.name=T', '-c', 'user.email=t@example.invalid', ...args], {
        cwd: repo,
        env: world.site.env,
      })
    for (const name of ['pruning', 'sowing']) writeSkill(world.site, 'repo', name, 'Old words')
    for (const args of [
      ['init', '-q'],
      ['add', '.'],
      ['commit', '-m.'],
    ])
      git(...args)
    await button(app.panel, 'Import').click()
    await app.dialog.getByLabel('Path or git URL').fill(pathToFileURL(repo).href)
    await app.page.keyboard.press('Enter')
    await app.dialog.getByText('Skipped: the name is taken').waitFor()
    await app.shoot('skill-import')
    await button(app.dialog, 'Import 1').click()
    await app.dialog.waitFor({ state: 'detached' })
    await row('Old words').waitFor()

    writeSkill(world.site, 'repo', 'pruning', 'New words')
    git('commit', '-am.')
    await button(app.panel, 'Check for updates').click()
    await app.dialog.getByText('+description: New words').waitFor()
    await app.shoot('skill-update')
    await button(app.dialog, 'Update pruning').click()
    await row('New words').waitFor()
    await closeDialog()
  })

  test(
    'the CLI tab shows what a probe will run, then what it found',
    { skip: process.platform === 'win32' },
    async () => {
      const panel = await app.openPanel('CLI tools')
      await button(panel, 'Probe plain-cli').click()
      await app.dialog.getByText('cli-state.sh').waitFor()
      await button(app.dialog, 'Run').click()
      for (const text of ['Update due', 'No API key', 'Subcommands']) await row('plain-cli').getByText(text).waitFor()
      await button(panel, 'Register a tool').click()
      await app.dialog.getByLabel('Name', { exact: true }).fill('sh')
      await button(app.dialog, 'Save').click()
      await row('Registered').getByRole('switch', { checked: false }).click()
      await row('Registered').getByRole('switch', { checked: true }).waitFor()
      await app.shoot('cli')
      assert.deepEqual(await app.accessibilityFaults(), [])
    },
  )

  test("in Chinese and dark, a loop in one of the host's folders is named with its effect", async () => {
    const loop = join(world.site.home, '.agents/skills/loop')
    await app.page.close()
    await world.restart(() => symlinkSync(loop, loop, 'junction'))
    await app.open({ language: 'zh', theme: 'dark' })
    const panel = await app.openPanel('技能')
    await panel.getByRole('alert').filter({ hasText: loop }).getByText('模型将收不到技能列表').waitFor()
    await row('sowing').waitFor()
    await app.shoot('skills-zh-dark')
    assert.deepEqual(app.errors, [])
  })
})
