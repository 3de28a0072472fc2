// Generated patch files, edited by the packed core and judged by the host's own parser. No host is booted.
import assert from 'node:assert/strict'
import { mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { root } from '../../../scripts/lib/run.mjs'
import { OLD_HOST } from '../../support/site.ts'
import { templateDir } from '../../support/world.ts'

const CASES = Number(process.env.PATCH_CASES ?? 90)
const CLIENT = '@deepseek-ai/dsh-mcp-client'
const AWKWARD = [
  'a b',
  '"',
  "it's",
  '# no',
  'a: b',
  '!!js 1',
  '*x',
  '- ',
  'null',
  '会话',
  'C:\\new',
  '\n',
  '\u0085',
  '{a}',
]

let seed = 7
const pick = (choices) => choices[(seed = (seed * 48271) % 2147483647) % choices.length]

/** One row in a random style. Each comment is marked with its row. */
function row(name, pad, hasAnchor) {
  const env = hasAnchor ? pick(['*env', '{ A: b }']) : pick(["{A: 'b'}", '{}'])
  const cwd = pick([`CWD-${name}`, `'CWD-${name}'`, `"CWD-${name}"`])
  if (pick([true, false, false])) {
    const gap = pick([' ', ` # in ${name}\n${pad}    `])
    return `${pad}- { id: ${name}, name: '${CLIENT}',${gap}config: {serverName: ${name}, transport: stdio, command: x, cwd: ${cwd}, args: [!!js "1 + 1", z], env: ${env}${pick(['', ', '])}} }\n`
  }
  const fields = [
    `transport: stdio${pick(['', `  # in ${name}`])}`,
    `cwd:${pick([' ', '   '])}${cwd}${pick(['', ` # in ${name}`])}`,
    pick(['command: x', 'command: !!js >-\n  a +\n  b', 'command: |\n  x\n', `# in ${name}\ncommand: "x\n  y"`]),
    pick(['args: [a, z]', 'args:\n- a\n- z', 'args:\n    - !!js process.env.A\n\n    - z']),
    `env: ${env}`,
  ]
  const turn = pick([0, 1, 2, 3, 4])
  const config = [`serverName: ${name}`, ...fields.slice(turn), ...fields.slice(0, turn)].join('\n')
  const body = `name: "${CLIENT}"\nconfig:\n${config.replace(/^(?=.)/gm, pick(['  ', '    ']))}`
  return `${pad}- id: ${name}\n${body.replace(/^(?=.)/gm, `${pad}  `)}\n`
}

function patchFile() {
  const [hasAnchor, pad] = [pick([true, false]), pick(['  ', '    '])]
  let text = pick(['', '# 顶部\n', '---\n']) + (hasAnchor ? '- id: other\n  config: &env\n    A: 1 # shared\n' : '')
  for (const [index, name] of pick([['target'], ['p', 'target'], ['target', 'q'], ['p', 'target', 'q']]).entries()) {
    if (index === 0 || pick([true, false])) text += '- insert:\n'
    text += row(name, pad, hasAnchor) + pick(['', '\n', '# between\n'])
  }
  text += pick(['', '- { id: last, disabled: !!js "!process.env.X" }', '# end'])
  return pick(['', '\uFEFF']) + text.replaceAll('\n', pick(['\n', '\r\n']))
}

/** What lies between the common start and the common end. */
function difference(old, now) {
  let [start, end] = [0, 0]
  while (start < old.length && old[start] === now[start]) start++
  while (end < Math.min(old.length, now.length) - start && old.at(-1 - end) === now.at(-1 - end)) end++
  return { removed: old.slice(start, old.length - end), added: now.slice(start, now.length - end) }
}

/** Each gives an operation, its effect on the parsed row, and all that it may take out of the text. */
const EDITS = [
  (word) => ['mcp.save', { cwd: `/${word}/` }, (it) => (it.config.cwd = `/${word}/`), /^['"]?CWD-target['"]?$/],
  (word) => ['mcp.save', { env: { A: `<${word}>` } }, (it) => (it.config.env = { A: `<${word}>` }), /^('b'|b|\*env|)$/],
  () => ['mcp.save', { toolCallTimeoutMs: 5 }, (it) => (it.config.toolCallTimeoutMs = 5), /^$/],
  () => ['mcp.disableRow', { disabled: true }, (it) => (it.disabled = true), /^$/],
  () => ['mcp.rename', { to: 'new' }, (it) => (it.config.serverName = 'new'), /^target$/],
  () => ['mcp.move', { to: 'profile' }, null, /^(?![^]*(CWD-[pq]|# (in [pq]|end|shared|顶部)))/],
]

test("an edit changes no other byte, and the host's parser reads what was meant", async (t) => {
  const boot = join(root, '.hosts/rc8/node_modules/.pnpm/node_modules/@deepseek-ai/dsh-app-boot/lib/index.js')
  const { loadOptionalPatches } = await import(pathToFileURL(boot).href)
  const dist = join(templateDir(OLD_HOST), 'dsh/profiles/web/node_modules/dsh-toolroom/dist')
  const { Core } = createRequire(import.meta.url)(
    join(
      dist,
      readdirSync(dist).find((name) => name.endsWith('.node')),
    ),
  )
  const home = mkdtempSync(join(tmpdir(), 'toolroom-'))
  const core = new Core({ DSH_HOME: home, HOME: home })
  t.after(() => {
    core.close()
    rmSync(home, { recursive: true, maxRetries: 5 })
  })
  const [file, profile] = [join(home, 'cordis.patch.yml'), join(home, 'profiles/web/cordis.patch.yml')]
  const rowsIn = (path) => structuredClone(loadOptionalPatches('dsh', path)).flatMap((entry) => entry.insert ?? [entry])

  for (let round = 0; round < CASES; round++) {
    const old = patchFile()
    const [op, args, effect, removable] = EDITS[round % EDITS.length](pick(AWKWARD))
    writeFileSync(file, old)
    rmSync(profile, { force: true })
    // Through JSON, so that a value shared by an alias becomes each row's own.
    const expected = JSON.parse(JSON.stringify(rowsIn(file)))
    const target = expected.findIndex(({ id }) => id === 'target')
    const moved = effect ? void effect(expected[target]) : expected.splice(target, 1)

    const request = Buffer.from(JSON.stringify({ op, args: { name: 'target', ...args } }))
    const first = await core.call([request], '{"actor":"cli"}')
    const reply = JSON.parse(first.ticket ? await core.answer(first.ticket, '{"value":null}') : first)
    const now = readFileSync(file, 'utf8')
    const story = `${op} ${JSON.stringify([args, reply])}\n${old}\n=====\n${now}`
    assert.ok(reply.ok, story)
    assert.deepEqual(rowsIn(file), expected, story)
    if (moved) assert.deepEqual(rowsIn(profile), moved, story)
    const { removed, added } = difference(old, now)
    assert.match(removed, removable, story)
    // The comment right above a row goes with it, and no other.
    const between = (text) => text.split('# between').length - 1
    if (moved) assert.equal(between(now) + between(readFileSync(profile, 'utf8')), between(old), story)
    if (moved) assert.doesNotMatch(removed, /CWD-target[^]*# between/, story)
    if (moved) assert.match(added, /^(\[\])?$/, story)
    assert.equal(/(?<!\r)\n/.test(now), /(?<!\r)\n/.test(old), story)
  }
})
