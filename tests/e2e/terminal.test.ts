// The installed `toolroom` command with a person at a terminal, and with text piped into it.
import assert from 'node:assert/strict'
import { spawn, spawnSync } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { after, before, test } from 'node:test'
import { OLD_HOST } from '../support/site.ts'
import { World } from '../support/world.ts'

const world = new World(OLD_HOST)
before(() => world.create())
after(() => world.destroy())

const IN_A_TERMINAL = 'import os, pty, sys; sys.exit(os.waitstatus_to_exitcode(pty.spawn(sys.argv[1:])))'
const cli = () => join(world.site.packageDir(), 'dist/cli.js')

function piped(input: string | Uint8Array, ...args: string[]) {
  return spawnSync(process.execPath, [cli(), ...args], { env: world.site.env, input, encoding: 'utf8' })
}

const call = (op: string, args = {}) => JSON.parse(piped(JSON.stringify(args), 'call', op, '-').stdout).value

/** Answers the command's one question once it has been asked, and returns the exit code. */
async function typed(answer: string, ...args: string[]) {
  const env = { ...world.site.env, PATH: process.env.PATH }
  const child = spawn('python3', ['-c', IN_A_TERMINAL, process.execPath, cli(), ...args], { env, timeout: 60_000 })
  let shown = ''
  child.stdout.on('data', (chunk) => {
    if ((shown += chunk).endsWith('[y/N] ')) child.stdin.write(`${answer}\n`)
  })
  const [code] = await once(child, 'close')
  assert.match(shown, /Go on\? \[y\/N\]/)
  return code
}

test('only a yes that is typed at a terminal unlocks', { skip: process.platform === 'win32' }, async () => {
  call('layer.lock')
  assert.deepEqual([piped('y\n', 'unlock').status, await typed('', 'unlock'), await typed('no', 'unlock')], [4, 4, 4])
  assert.equal(call('layer.get').locked, true)
  assert.equal(await typed('Y', 'unlock'), 0)
  assert.equal(call('layer.get').locked, false)
})

test('a piped memory keeps its header, and an empty pipe replaces nothing', () => {
  const file = Buffer.from('\ufeff---\r\ndescription: 文风\r\n---\r\n简洁。\r\n', 'utf16le')
  const read = () => ['description', 'body'].map((key) => call('memory.get', { id: 'writing/style' })[key])
  assert.equal(piped(file, 'memory', 'save', 'writing/style', '-').status, 0)
  assert.match(piped('', 'memory', 'save', 'writing/style', '-').stderr, /Standard input is empty/)
  assert.deepEqual(read(), ['文风', '简洁。\n'])
  assert.equal(JSON.parse(piped('', 'memory', 'save', 'writing/style', '- A list', '--json').stdout).ok, true)
  assert.deepEqual(read(), ['文风', '- A list'])
})
