import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { existsSync, mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { eventually } from '../support/wait.ts'
import { onHosts, ourMessages, toolCall } from '../support/world.ts'

function prepare({ site }) {
  site.env.TOOLROOM_FAULT = 'hurry:quiet'
  for (const name of ['shop', 'blog']) {
    mkdirSync(join(site.root, name, 'packages/web'), { recursive: true })
    const git = (...args) =>
      execFileSync('git', ['-c', 'user.name=T', '-c', 'user.email=t@example.com', ...args], {
        cwd: join(site.root, name),
        stdio: 'ignore',
      })
    git('init')
    git('commit', '--allow-empty', '-m', 'Start')
    git('worktree', 'add', `../${name}-fix`)
  }
}

onHosts('projects, recall and learning', { prepare }, (world) => {
  const start = (folder) => world.host.create(join(world.site.root, folder))
  const search = (args) => toolCall('memory_manager_search', args)
  const question = { query: 'What did we decide about auth?' }
  const [MARKS, first] = [{ shop: ['PNPM', 'COOKIES'], blog: ['CARGO', 'MAGICLINK'] }, {}]

  /** All that a conversation's model is sent, after it has tried each way to find out about the project. */
  async function assertSeesOnly(session, project) {
    const { text } = await world.say(
      session,
      [search(question), search({ query: 'package manager' }), toolCall('memory_manager_list', { all: true })].join(
        '\n',
      ),
    )
    for (const [name, marks] of Object.entries(MARKS))
      for (const mark of marks) assert.equal(text.includes(mark), name === project, mark)
  }

  test('"remember that" goes to the project at the first call, and the card says so', async () => {
    for (const [project, [tool, auth]] of Object.entries(MARKS)) {
      first[project] = await start(`${project}/packages/web`)
      const script = `We decided that auth uses ${auth}.\n${toolCall('memory_manager_save', { memory: 'package-manager', body: `Uses ${tool}` })}`
      const { approvals, results } = await world.host.turn(first[project], script, { approve: true })
      assert.ok(approvals[0].reason.includes(`for the project ${join(world.site.root, project)} `), approvals[0].reason)
      assert.match(results[0], /^Saved memory/)
    }
  })

  test('two projects see nothing of each other: in subfolders, worktrees, forks and subagents, and after a restart', async () => {
    for (const project of Object.keys(MARKS)) {
      for (const folder of [project, `${project}/packages`, `${project}-fix`])
        await assertSeesOnly(await start(folder), project)
      await assertSeesOnly(await world.fork(first[project]), project)
    }
    const [parent, earlier] = [await start('blog-fix'), world.model.requests.length]
    await world.say(
      parent,
      toolCall('subagent', { description: 'Look', prompt: search(question), run_in_background: false }),
    )
    const children = () =>
      world.model.requests.slice(earlier).filter(({ purpose, sessionId }) => purpose === 'turn' && sessionId !== parent)
    await eventually(() => assert.equal(children().length, 2))
    for (const { text } of children()) assert.doesNotMatch(text, /PNPM|COOKIES/)
    await world.restart()
    await assertSeesOnly(parent, 'blog')
    await assertSeesOnly(await start('shop-fix'), 'shop')
  })

  test('the model reads on around a hit, and another project opens only after a card', async () => {
    const session = await start('shop')
    const turn = async (args, options) => await world.host.turn(session, search({ ...question, ...args }), options)
    assert.match((await turn({ read: first.shop })).results[0], /^Old text[^]*user: "We decided that auth uses COOKIES/)
    assert.match((await turn({ read: first.blog })).results[0], /cannot be recalled here/)
    const refused = await turn({ allProjects: true })
    assert.deepEqual([refused.approvals.length, refused.results[0].includes('MAGICLINK')], [1, false])
    assert.match((await turn({ allProjects: true, limit: 30 }, { approve: true })).results[0], /MAGICLINK/)
  })

  test("a skill that is saved in a project reaches that project's conversations alone", async () => {
    const [here, there] = [await start('shop/packages'), await start('blog')]
    await world.say(here)
    const layer = { session: here }
    await world.call('skill.save', { name: 'deploy', description: 'SHIPS-THE-SHOP', source: 'project-dsh', layer })
    assert.ok(existsSync(join(world.site.root, 'shop/.dsh/skills/deploy/SKILL.md')))
    assert.match((await world.say(here)).text, /SHIPS-THE-SHOP/)
    assert.doesNotMatch((await world.say(there)).text, /SHIPS-THE-SHOP/)
    await world.call('skill.remove', { name: 'deploy', layer })
    assert.doesNotMatch((await world.say(await start('shop'))).text, /SHIPS-THE-SHOP/)
  })

  test('once learning is on, a quiet conversation gets one review, whose note reaches the project when it is kept', async () => {
    const reviews = () => world.model.requests.filter(({ purpose }) => purpose === 'review')
    assert.equal(reviews().length, 0)
    await world.call('settings.set', { learn: true })
    const [session, broken] = [await start('shop'), await start('shop')]
    const notes = [{ name: 'merging', text: 'Commits are squashed before merging.', quote: 'always squash commits' }]
    await world.say(broken, 'Nothing to see here.\nNOTES [{"text":')
    await world.say(session, `We always squash commits.\nNOTES ${JSON.stringify(notes)}`)
    await world.say(session, 'SAY bye')
    const [{ id, conversation }] = await eventually(async () => {
      const { items } = await world.call('proposal.list')
      assert.equal(items.length, 1)
      return items
    })
    assert.deepEqual(
      [conversation, reviews().map(({ body, tools }) => [body.max_tokens, tools])],
      [
        session,
        [
          [1000, []],
          [1000, []],
        ],
      ],
    )
    assert.doesNotMatch((await world.say(session)).text, /lasting facts/)
    await world.call('proposal.keep', { id })
    assert.match(ourMessages(await world.say(await start('shop-fix')), 'notes').join(), /squashed before/)
    assert.doesNotMatch((await world.say(await start('blog'))).text, /squashed before/)
    assert.deepEqual((await world.call('health.get')).problems, [])
  })
})
