// The installed `toolroom` command writes to a full disk and to a read-only home, and is killed at each step.
import assert from 'node:assert/strict'
import { execFileSync, spawnSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { NEW_HOST, realServer } from '../support/site.ts'
import { onHosts, ourMessages } from '../support/world.ts'

const noMounts = spawnSync('unshare', ['-rm', 'true']).status !== 0 && 'needs Linux user namespaces'

onHosts('a bad day on disk', { hosts: [NEW_HOST] }, (world) => {
  const save = (body) => JSON.stringify({ scene: 'global', name: 'note', body })

  /** Runs a shell script with mounts of its own, and returns the replies that it printed. */
  function withOwnMounts(script) {
    const cli = join(world.site.packageDir(), 'dist/cli.js')
    const env = { ...world.site.env, DSH_HOME: join(world.site.root, 'disk'), NODE: process.execPath, CLI: cli }
    const prelude = `set -e; mkdir -p "$DSH_HOME"; mount -t tmpfs -o size=1m none "$DSH_HOME"; cd "$DSH_HOME"
      call() { "$NODE" "$CLI" call "$@" || true; }
      note() { printf '"%s"\\n' "$(tail -n 1 toolroom/memories/global/note.md)"; }
      call memory.save '${save('KEPT')}' >/dev/null`
    const output = execFileSync('unshare', ['-rm', 'sh', '-c', `${prelude}\n${script}`], { env, encoding: 'utf8' })
    return output.trim().split('\n').map(JSON.parse)
  }

  test('a full disk refuses a write whole, wherever it runs out, and says so', { skip: noMounts }, () => {
    const replies = withOwnMounts(`
      for free in 0 8 16 24 32 40 48 56 64 128; do
        rm -f filler; head -c "$((free * 1024))" /dev/zero >room
        cat /dev/zero >filler 2>/dev/null || true
        rm room
        call memory.save '{"scene": "global", "name": "note", "body": "FREE-'$free'"}'; note
      done
      rm filler; call health.get`)
    assert.deepEqual(replies.pop().value.problems, [])
    let expected = 'KEPT'
    for (const [index, free] of [0, 8, 16, 24, 32, 40, 48, 56, 64, 128].entries()) {
      const [reply, onDisk] = replies.slice(index * 2)
      if (reply.ok) expected = `FREE-${free}`
      else assert.match(reply.error.message, /disk is full|No space left/)
      assert.equal(onDisk, expected)
    }
    assert.deepEqual([replies[0].ok, expected], [false, 'FREE-128'])
  })

  test('a read-only home refuses a write and says so', { skip: noMounts }, () => {
    const [refused, onDisk, later] = withOwnMounts(`
      mount -o remount,ro,bind "$DSH_HOME"; call memory.save '${save('NEW')}'; note
      mount -o remount,rw,bind "$DSH_HOME"; call memory.list`)
    assert.match(refused.error.message, /toolroom.*Read-only file system/)
    assert.deepEqual([onDisk, later.value.total], ['KEPT', 1])
  })

  test('a writer killed while it moves a row never leaves it in both patch files', async () => {
    const files = ['dsh/cordis.patch.yml', 'dsh/profiles/web/cordis.patch.yml'].map((name) =>
      world.site.write(name, '[]'),
    )
    const holders = () => files.filter((path) => readFileSync(path, 'utf8').includes('moved'))
    const call = (op, args) => world.site.toolroom('call', op, JSON.stringify({ name: 'moved', ...args }))
    await world.restart(async () => {
      await call('mcp.save', realServer('memory'))
      assert.equal((await call('mcp.move', { to: 'profile' })).code, 0)
      world.site.env.TOOLROOM_FAULT = 'kill:commit.file'
      assert.equal((await call('mcp.move', { to: 'home' })).code, 137)
      delete world.site.env.TOOLROOM_FAULT
      assert.deepEqual(holders(), [])
    })
    await world.call('scene.list')
    assert.deepEqual(holders(), [files[1]])
  })

  test('DSH boots on what a killed writer left, and its model gets the last acknowledged text', async () => {
    await world.call('memory.save', JSON.parse(save('ACKNOWLEDGED')))
    await world.restart(async () => {
      for (const step of ['gathered', 'announced', 'file', 'replaced']) {
        world.site.env.TOOLROOM_FAULT = `kill:commit.${step}`
        assert.equal((await world.site.toolroom('call', 'memory.save', save('UNFINISHED'))).code, 137)
      }
      delete world.site.env.TOOLROOM_FAULT
      assert.match(readFileSync(join(world.site.dshHome, 'toolroom/memories/global/note.md'), 'utf8'), /UNFINISHED/)
    })
    assert.match(ourMessages(await world.say(await world.conversation()), 'memory')[0], /ACKNOWLEDGED/)
    assert.deepEqual((await world.call('health.get')).problems, [])
  })
})
