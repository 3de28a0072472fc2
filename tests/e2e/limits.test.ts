// Input past each stated limit is refused in words, by a process that may use 10 s of CPU and 768 MiB of memory.
import assert from 'node:assert/strict'
import { spawnSync } from 'node:child_process'
import { rmSync, truncateSync } from 'node:fs'
import { join } from 'node:path'
import { after, before, describe, test } from 'node:test'
import { zstdCompressSync } from 'node:zlib'
import { NEW_HOST } from '../support/site.ts'
import { World } from '../support/world.ts'

const MIB = 2 ** 20
const skip = spawnSync('prlimit', ['--version']).status !== 0 && "needs Linux's prlimit"

describe('input past a limit', { skip }, () => {
  const world = new World(NEW_HOST)
  before(() => world.create())
  after(() => world.destroy())

  function capped(op, args = {}) {
    const command = [process.execPath, join(world.site.packageDir(), 'dist/cli.js'), 'call', op, '-']
    const options = { env: world.site.env, input: JSON.stringify(args), encoding: 'utf8', maxBuffer: 8 * MIB }
    const { stdout, stderr, signal } = spawnSync('prlimit', ['--cpu=10', `--data=${768 * MIB}`, ...command], options)
    assert.equal(signal, null, `${op} was killed: ${stderr}`)
    assert.doesNotMatch(stdout, /internal\.panic/)
    return stdout
  }

  /** A file of 5 GiB that takes no room on disk. */
  function huge(name, head = '---\nname: huge\ndescription: Huge.\n---\n') {
    const path = world.site.write(name, head)
    truncateSync(path, 5 * 1024 * MIB)
    return path
  }

  const long = (bytes) => 'x'.repeat(bytes + 1)
  const server = { name: 'a', transport: 'stdio', command: 'a' }
  const file = (name, bytes) => ({ name, base64: Buffer.alloc(bytes).toString('base64') })
  const many = (count, make) => Array.from({ length: count }, (_, index) => make(index))
  const memory = { scene: 'global', name: 'a', body: 'b' }
  const REFUSALS = [
    ['a page of a list', 'scene.list', () => ({ limit: 10_001 }), /10,?000/],
    ['a name', 'scene.save', () => ({ name: long(64) }), /64/],
    ["a scene's description", 'scene.save', () => ({ name: 'a', description: long(4096) }), /4 KiB|4,?096/],
    ['a memory', 'memory.save', () => ({ ...memory, body: long(256 * 1024) }), /256 KiB/],
    ['an attachment', 'memory.save', () => ({ ...memory, attach: [file('a.bin', 8 * MIB + 1)] }), /8 MiB/],
    ['attachments', 'memory.save', () => ({ ...memory, attach: many(33, (n) => file(`${n}.bin`, 1)) }), /32/],
    ['the memory budget', 'settings.set', () => ({ memoryBudgetBytes: 4 * MIB + 1 }), /4 MiB/],
    ['a persona', 'persona.save', () => ({ name: 'a', body: long(256 * 1024) }), /256 KiB/],
    ['a preset', 'preset.save', () => ({ name: 'a', body: long(256 * 1024) }), /256 KiB/],
    ['a quick prompt', 'quickPrompt.save', () => ({ name: 'a', body: long(256 * 1024) }), /256 KiB/],
    ['a skill', 'skill.save', () => ({ name: 'a', description: 'b', body: long(4 * MIB) }), /4 MiB/],
    ['a query', 'search', () => ({ query: long(256) }), /256/],
    ["a server's note", 'mcp.save', () => ({ ...server, note: long(4000) }), /4,?000/],
    ["a server's definition", 'mcp.save', () => ({ ...server, args: [long(256 * 1024)] }), /256 Ki?B/],
    ['pasted text', 'mcp.preview', () => ({ text: long(32 * MIB) }), /32 Mi?B/],
    [
      'pasted servers',
      'mcp.preview',
      () => ({ text: JSON.stringify(many(2001, (n) => ({ ...server, name: `s${n}` }))) }),
      /2,?000/,
    ],
    ['an archive of skills', 'skill.import', () => ({ path: huge('in/a.zip', 'PK\x03\x04') }), /64 MiB/],
    ['a folder of skills', 'skill.import', () => ({ path: join(huge('in/skill/SKILL.md'), '..') }), /512 MiB/],
    ['an archive of memories', 'memory.import', () => ({ path: huge('in/a.zip', 'PK\x03\x04') }), /64 MiB/],
    ['a pack', 'pack.preview', () => ({ path: huge('in/a.zip', 'PK\x03\x04') }), /64 MiB/],
    ['a file to import', 'import.preview', () => ({ path: huge('in/agents/a.md') }), /[MG]iB/],
    ['a transcript', 'session.previewImport', () => ({ path: huge('in/a.jsonl', '{"type":"user"}\n') }), /4 GiB/],
  ]
  for (const [what, op, args, limit] of REFUSALS) {
    test(what, () => assert.match(capped(op, args()), new RegExp(`"(error|problems)":.*(${limit.source})`)))
  }

  test('a compressed transcript that unpacks to 2 GiB', () => {
    const frame = zstdCompressSync(Buffer.alloc(16 * MIB, ' '))
    const path = world.site.write('in/rollout.jsonl.zst', Buffer.concat(many(128, () => frame)))
    assert.match(capped('session.previewImport', { path }), /"error":.*512 MiB/)
  })

  test('nesting of any depth, in each syntax that is pasted or read', () => {
    const aliases = many(40, (n) => `k${n + 1}: &a${n + 1} [*a${n}, *a${n}]`).join('\n')
    for (const nest of ['['.repeat(200_000), '{"a":'.repeat(40_000), '- '.repeat(100_000), `k0: &a0 x\n${aliases}`]) {
      for (const text of [
        nest,
        `mcpServers: ${nest}`,
        `[mcp_servers.a]\nargs = ${nest}`,
        `---\nname: ${nest}\n---\n`,
      ]) {
        assert.match(capped('import.preview', { text }), /"mcp":\[\]|"error"/)
      }
      const files = ['cordis.patch.yml', 'toolroom/secrets.json'].map((name) => world.site.write(`dsh/${name}`, nest))
      assert.match(capped('doctor'), /"healthy":false/)
      files.forEach((path) => rmSync(path))
      assert.match(capped('pack.preview', { path: world.site.write('in/pack/toolroom.json', nest) }), /"error"/)
    }
  })

  for (const [name, op] of [
    ['memories/global/huge.md', 'memory.list'],
    ['subagents/huge.md', 'persona.list'],
    ['prompts/huge/AGENTS.md', 'preset.list'],
    ['quick-prompts/huge/PROMPT.md', 'quickPrompt.list'],
    ['skills/huge/SKILL.md', 'skill.list'],
  ]) {
    test(`5 GiB put by hand at ${name} costs neither its list nor a search`, () => {
      const path = huge(`dsh/toolroom/${name}`)
      try {
        assert.match(capped(op), /^\{"ok":true/)
        assert.match(capped('search', { query: 'huge' }), /^\{"ok":true/)
      } finally {
        rmSync(path)
      }
    })
  }
})
