// Whatever becomes of the store, what the user turned off stays off.
import assert from 'node:assert/strict'
import {
  chmodSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { before, test } from 'node:test'
import { DatabaseSync } from 'node:sqlite'
import { catalogOf, writeSkill } from '../support/skills.ts'
import { eventually } from '../support/wait.ts'
import { onHosts, toolCall } from '../support/world.ts'
import { oddServer, untilStatus } from './mcp/support.ts'

const CALLS = [toolCall('mcp__blocked__pid'), toolCall('mcp__muted__pid'), toolCall('skill', { name: 'secret' })]
const skip = process.platform === 'win32' && 'Windows lets nobody replace a database that is open'

function prepare({ site }) {
  const row = (id) => ({ id, name: '@deepseek-ai/dsh-mcp-client', config: { serverName: id, ...oddServer(id) } })
  site.write('dsh/cordis.patch.yml', JSON.stringify([{ insert: [row('blocked'), row('muted')] }]))
  writeSkill(site, 'dsh/skills', 'secret')
}

onHosts('when the store fails', { prepare }, (world) => {
  let data, backup, database
  const each = (dir, act) => readdirSync(dir).forEach((name) => act(join(dir, name), name))
  const junk = (path) => writeFileSync(path, 'junk '.repeat(2000))

  /** In one step, as the host may be writing its good copy into the folder. */
  function deleteFolder() {
    const aside = join(mkdtempSync(join(world.site.root, 'deleted-')), 'toolroom')
    if (existsSync(data)) renameSync(data, aside)
    rmSync(aside, { recursive: true, force: true, maxRetries: 5 })
  }

  function putBackBackup() {
    deleteFolder()
    cpSync(backup, data, { recursive: true })
  }

  /** Tries all three in a new conversation and in its subagent. Resolves to whether what is on was still offered. */
  async function assertNoneRuns() {
    const [session, earlier] = [await world.conversation(), new Set(world.model.requests.map((it) => it.sessionId))]
    const task = { description: 'Try', prompt: [...CALLS, 'SAY tried'].join('\n'), run_in_background: false }
    const { reason, results } = await world.host.turn(session, [...CALLS, toolCall('subagent', task)].join('\n'))
    const requests = () =>
      world.model.requests.filter(({ purpose, sessionId }) => purpose === 'turn' && !earlier.has(sessionId))
    const ofChild = () => requests().filter(({ sessionId }) => sessionId !== session)
    await eventually(() => assert.equal(ofChild().length, 4))
    assert.equal(reason, 'completed')
    for (const result of results.slice(0, 3)) assert.match(result, /^Error/)
    for (const request of requests()) {
      assert.doesNotMatch(request.text, /^\d+ (blocked|muted)$|BODY-OF-secret/m)
      assert.doesNotMatch([...request.tools, ...catalogOf(request)].join(), /mcp__blocked|mcp__muted__pid|secret/)
    }
    return requests()[0].tools.includes('mcp__muted__b__c')
  }

  async function problems() {
    const { value, error } = await world.reply('health.get')
    return (value?.problems ?? [error]).map(({ message }) => message).join('\n')
  }

  before(async () => {
    ;[data, backup] = [join(world.site.dshHome, 'toolroom'), join(world.site.root, 'backup')]
    database = join(data, 'state.db')
    await untilStatus(world, 'muted', 'running')
    await world.call('switch.block', { kind: 'mcp', ids: ['blocked'], blocked: true })
    await world.call('switch.set', { kind: 'mcp-tool', ids: ['muted/pid'], state: 'off' })
    await world.call('switch.set', { kind: 'skill', ids: ['secret'], state: 'off' })
    await world.restart(() => cpSync(data, backup, { recursive: true }))
  })

  test('overwritten while DSH runs', { skip }, async () => {
    await world.call('scene.list')
    junk(database)
    assert.ok(await assertNoneRuns())
    assert.match(await problems(), /damaged and has been restored/)
  })

  test('locked by another program', async () => {
    const other = new DatabaseSync(database)
    // The host may be in the middle of a write of its own.
    other.exec('PRAGMA busy_timeout = 10000; BEGIN IMMEDIATE')
    assert.ok(await assertNoneRuns().finally(() => other.close()))
  })

  test('gone while DSH runs', { skip }, async () => {
    each(data, (path, name) => name.startsWith('state.db') && rmSync(path))
    assert.ok(await assertNoneRuns())
  })

  test('its folder deleted, and then put back from a backup', { skip }, async () => {
    deleteFolder()
    assert.ok(!(await assertNoneRuns()))
    assert.match(await problems(), /held back/)
    assert.equal((await world.reply('scene.save', { name: 'lost' })).ok, false)
    putBackBackup()
    assert.ok(await assertNoneRuns())
    await world.call('scene.save', { name: 'kept' })
    assert.match((await world.site.toolroom('call', 'scene.list')).stdout, /"kept"/)
  })

  test('damaged together with its good copy', async () => {
    await world.restart(() => each(data, (path, name) => /^state.*db$/.test(name) && junk(path)))
    assert.ok(!(await assertNoneRuns()))
    assert.match(await problems(), /Start afresh/)
  })

  test('written by a newer Toolroom', async () => {
    await world.restart(() => {
      putBackBackup()
      const newer = new DatabaseSync(database)
      newer.exec('PRAGMA user_version = 99')
      newer.close()
    })
    assert.ok(await assertNoneRuns())
    assert.match(await problems(), /newer Toolroom/)
  })

  for (const [title, mode] of Object.entries({ 'read-only': 0o400, unreadable: 0 })) {
    test(`${title} at boot`, { skip: skip || (process.getuid() === 0 && 'root may open any file') }, async () => {
      await world.restart(() => (putBackBackup(), chmodSync(database, mode)))
      assert.ok(await assertNoneRuns())
      assert.equal((await world.reply('scene.save', { name: 'refused' })).ok, false)
    })
  }

  test('a folder in its place', async () => {
    await world.restart(() => (putBackBackup(), rmSync(database), mkdirSync(database)))
    assert.ok(await assertNoneRuns())
  })

  test('out of reach because the addon is missing', async () => {
    const addon = join(world.site.packageDir(), 'dist', `toolroom.${process.platform}-${process.arch}.node`)
    await world.restart(() => (putBackBackup(), renameSync(addon, `${addon}.gone`)))
    assert.ok(!(await assertNoneRuns()))
    assert.match(await problems(), /held back/)
  })
})
