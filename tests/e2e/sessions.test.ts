import assert from 'node:assert/strict'
import { globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { root } from '../../scripts/lib/run.mjs'
import { OLD_HOST } from '../support/site.ts'
import { eventually } from '../support/wait.ts'
import { onHosts, toolCall } from '../support/world.ts'

const fixture = (name) => join(root, 'crates/core/fixtures/transcripts', name)

onHosts('sessions', {}, (world) => {
  const folders = (id = '*') => globSync(`sessions/*/${id}`, { cwd: world.site.dshHome })
  const found = async (query) => (await world.call('search', { query })).items.map(({ id }) => id)
  const importFile = async (path) =>
    (await world.call('session.import', { paths: [path], workspace: world.site.workspace })).items[0].session
  const hostRow = async (id) => {
    const { items } = await (world.version === OLD_HOST
      ? world.host.rpc('session.list')
      : world.host.rpc('session/list', { args: { _request: {} } }))
    return items.find(({ sessionId }) => sessionId === id)
  }
  let imported, cold, copy, native

  test('an imported transcript survives a restart, and the model gets its turns', async () => {
    imported = (await importFile(fixture('claude-split-meta-tools.jsonl'))).id
    cold = (await importFile(fixture('codex-written-twice.jsonl'))).id
    assert.equal((await importFile(fixture('claude-split-meta-tools.jsonl'))).id, imported)
    assert.equal(folders().length, 2)

    // The host is then killed in the middle of a third import.
    await world.restart(() => (world.site.env.TOOLROOM_FAULT = 'kill:session.appended'))
    await assert.rejects(importFile(world.site.write('long.txt', 'User: a\nAI: b\n'.repeat(500))))
    assert.equal(folders().length, 3)
    await world.restart(() => delete world.site.env.TOOLROOM_FAULT)
    await eventually(() => assert.equal(folders().length, 2))

    assert.equal((await hostRow(imported)).projections.values.title, 'Bean count')
    const { text } = await world.say(imported, 'SAY the marrows are ripe')
    const turns = ['Which bed has more', 'I will open both', 'beans 14', 'leads by five', '东边的菜畦多五株', 'marrows']
    const places = turns.map((turn) => text.indexOf(turn))
    assert.ok(
      places.every((place, at) => place > (places[at - 1] ?? -1)),
      text,
    )
    assert.doesNotMatch(text, /Model switched|Half-written/)
  })

  test('what was just said is found, with the host and from the command line', async () => {
    native = await world.conversation()
    world.site.write('workspace/note.txt', 'quince jelly')
    await world.say(native, `${toolCall('read', { file_path: 'note.txt' })}\nSAY 果酱`)
    assert.deepEqual(await found('果酱'), [native])
    const task = { description: 'Look', prompt: 'SAY seen', run_in_background: false }
    await world.say(native, `${toolCall('subagent', task)}\nSAY medlar`)
    assert.equal((await world.call('session.get', { id: native })).subagents, 1)
    assert.deepEqual(await found('medlar 酱'), [native])
    const { stdout } = await world.site.toolroom('call', 'search', '{"query":"畦"}')
    assert.equal(JSON.parse(stdout).value.items[0].id, imported)

    const { files } = await world.call('session.export', { ids: [native], detail: 'tools' })
    assert.match(files[0].text, /\*\*Tool:\*\* read[^]*quince jelly/)
    assert.doesNotMatch(files[0].text, /system-reminder/)
  })

  test('it is archived, found, restored and exported', async () => {
    await world.call('session.archive', { ids: [imported] })
    const [hit] = (await world.call('search', { query: 'marrows bean' })).items
    assert.deepEqual([hit.id, hit.title, hit.session.isArchived], [imported, 'Bean count', true])
    const { stdout } = await world.site.toolroom('call', 'session.list', '{"archived":true}')
    assert.equal(JSON.parse(stdout).value.total, 1)

    await world.call('session.restore', { ids: [imported] })
    assert.equal((await world.call('session.list', { archived: true })).total, 0)
    assert.equal((await world.reply('session.delete', { ids: [imported] })).error.code, 'session.notArchived')
    const { files } = await world.call('session.export', { ids: [imported], format: 'jsonl', detail: 'reasoning' })
    copy = (await importFile(world.site.write('copy.jsonl', files[0].text))).id
    assert.match((await world.say(copy)).text, /beans 14[^]*the marrows are ripe/)
  })

  test('a closed conversation is deleted at once, and an open one at the next start', async () => {
    await world.call('session.archive', { ids: [imported, cold, native] })
    const { done, deferred, summary } = await world.call('session.delete', { ids: [imported, cold, native] })
    assert.deepEqual([done, deferred], [[cold], [imported, native].sort()])
    assert.match(summary, /Still open in DSH/)
    assert.deepEqual([folders(cold).length, folders(imported).length, await found('atlas')], [0, 1, []])
    assert.equal(await hostRow(cold), undefined)

    await world.restart()
    await eventually(() => assert.deepEqual(folders(), folders(copy)))
    await eventually(async () => assert.deepEqual(await found('marrows'), [copy]))
    await eventually(() => {
      const stored = globSync(join(world.site.dshHome, 'storages/**/*.json')).map((path) => path + readFileSync(path))
      assert.match(stored.join(), new RegExp(copy))
      assert.doesNotMatch(stored.join(), new RegExp(`${imported}|${cold}|${native}`))
    })
    assert.match((await world.say(copy)).text, /Which bed has more[^]*marrows/)
    assert.deepEqual((await world.call('health.get')).problems, [])
  })
})
