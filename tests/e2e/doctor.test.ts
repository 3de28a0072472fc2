// `toolroom doctor` from the packed plugin, with no host running.
import assert from 'node:assert/strict'
import { after, before, test } from 'node:test'
import { OLD_HOST, realServer } from '../support/site.ts'
import { World } from '../support/world.ts'

const world = new World(OLD_HOST)
before(() => world.create())
after(() => world.destroy())

async function doctor(...flags) {
  const { code, stdout } = await world.site.toolroom('doctor', '--json', ...flags)
  const { healthy, checks } = JSON.parse(stdout).value
  return { code, healthy, checks, errors: checks.filter(({ level }) => level === 'error') }
}

test('a sound home passes, in words and as JSON', async () => {
  const { code, stdout } = await world.site.toolroom('doctor')
  assert.equal(code, 0)
  assert.match(stdout, /state\.db[^]*dsh-toolroom \d/)
  const { healthy, errors } = await doctor()
  assert.deepEqual([healthy, errors], [true, []])
})

test('servers are connected to only on request', async () => {
  const save = (server) => world.site.toolroom('call', 'mcp.save', JSON.stringify(server))
  await save({ name: 'notes', ...realServer('memory'), env: { KEY: 'sk-planted' } })
  await save({ name: 'typo', command: 'no-such-program' })
  assert.ok((await doctor()).checks.every(({ id }) => id !== 'server'))
  const { code, checks } = await doctor('--probe')
  const servers = checks.filter(({ id }) => id === 'server').map(({ title, level }) => `${title}: ${level}`)
  assert.deepEqual([code, servers], [3, ['Server notes: ok', 'Server typo: error']])
})

test('a broken patch file is named, and the report holds no secret', async () => {
  world.site.write('dsh/cordis.patch.yml', '- insert: [{ id: a, config: { env: { KEY: sk-in-a-patch }\n')
  const { code, healthy, errors } = await doctor()
  assert.deepEqual([code, healthy], [3, false])
  assert.match(errors[0].detail, /cordis\.patch\.yml/)
  const { stdout } = await world.site.toolroom('doctor', '--report')
  assert.match(stdout, /cordis\.patch\.yml[^]*mcp\.save/)
  assert.doesNotMatch(stdout, /sk-planted|sk-in-a-patch/)
})
