// Writes the files that are made from the operation table.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { CAPTURE, root, run } from './run.mjs'

/** @typedef {import('../../index.d.ts').TableDescription} Table */

const NOTICE = 'Generated from the operation table by `npm run build`. Do not edit.'
/** Describing must not touch the developer's own DSH home, nor depend on their language. */
const NO_HOME = { DSH_HOME: join(root, '.work', 'describe'), LANG: 'en' }

/** @param {Table} table */
function declarations({ ops, tasks, types }) {
  return `// ${NOTICE}

export interface Operations {
${ops.map((op) => `/** ${op.doc} */\n'${op.name}': { args: ${op.args}; value: ${op.value} }`).join('\n')}
}

/** What the core asks of the live host, through the shim. */
export interface Tasks {
${Object.entries(tasks)
  .map(([name, task]) => `'${name}': { args: ${task?.args}; value: ${task?.value} }`)
  .join('\n')}
}

export type OpName = keyof Operations
export type Args<Op extends OpName> = Operations[Op]['args']
export type Value<Op extends OpName> = Operations[Op]['value']
export type Reply<T> = { ok: true; value: T } | { ok: false; error: Failure }

${Object.values(types).join('\n\n')}
`
}

/** @param {Table} table */
function kindFacts({ loadable, counted }) {
  return `// ${NOTICE}
import type { Kind } from '../../../index.d.ts'

export const CAN_BE_ON_DEMAND: readonly Kind[] = ${JSON.stringify(loadable)}
export const HAS_USES: readonly Kind[] = ${JSON.stringify(counted)}
`
}

/** @param {Table} table */
function reference({ ops, types }) {
  /** @param {string} type */
  const spelledOut = (type) =>
    (types[type]?.replace(/^[^]*?export type \w+ = |;$/g, '') ?? type).replace(/\/\*\*[^]*?\*\//g, '')
  /** @param {string} type */
  const cell = (type) => `\`${spelledOut(type).replace(/\s+/g, ' ').replace(/, }/g, ' }').replaceAll('|', '\\|')}\``
  const rows = ops
    .filter((op) => !op.internal)
    .map((op) => {
      const effect = op.writes ? (op.undo === 'journal' ? 'writes' : 'writes, no undo') : 'reads'
      const marks = [effect, op.needsHost && 'needs a host', op.confirms && 'a model must ask'].filter(Boolean)
      return `| \`${op.name}\` | ${op.doc} | ${cell(op.args)} | \`${op.value.replaceAll('|', '\\|')}\` | ${marks.join('; ')} |`
    })
  return `# Operations

<!-- ${NOTICE} -->

Call one with \`toolroom call <op> '<json>'\`, or over [HTTP](scripting.md). Named types are in [index.d.ts](../index.d.ts).

| Operation | What it does | Arguments | Value | Notes |
|---|---|---|---|---|
${rows.join('\n')}
`
}

/** @param {import('../../index.d.ts').Value<'modelTool.describe'>} described */
function modelTools({ items }) {
  const sections = items.map(({ name, description, parameters, isDefault, asks, bytes }) => {
    const { properties = {}, required = [] } = /** @type {{ properties?: object, required?: string[] }} */ (parameters)
    const rows = Object.entries(properties).map(([key, schema]) => {
      const cells = [
        `\`${key}\``,
        schema.enum?.join(', ') ?? schema.type,
        required.includes(key) && 'yes',
        schema.description,
      ]
      return `| ${cells.map((cell) => String(cell || '').replaceAll('|', '\\|')).join(' | ')} |`
    })
    const table =
      rows.length > 0 && ['| Parameter | Type | Required | Meaning |', '|---|---|---|---|', ...rows].join('\n')
    const facts = `${isDefault ? 'On' : 'Off'} by default, ${bytes} bytes of schema. ${asks ?? ''}`.trim()
    return [`## \`${name}\``, description, facts, table].filter(Boolean).join('\n\n')
  })
  return `# Model tools\n\n<!-- ${NOTICE} -->\n\n${sections.join('\n\n')}\n`
}

/** @param {string} op */
function call(op) {
  return JSON.parse(run(process.execPath, ['dist/cli.js', 'call', op], { ...CAPTURE, env: NO_HOME })).value
}

/**
 * Needs a built `dist/`. With `check`, it writes nothing and fails if a file is out of date.
 * @param {{ check: boolean }} options
 */
export async function generate({ check }) {
  const table = call('ops.describe')
  const prettier = await import('prettier')
  const style = { ...(await prettier.resolveConfig(join(root, 'index.d.ts'))), parser: 'typescript' }
  const files = {
    'index.d.ts': await prettier.format(declarations(table), style),
    'npm/client/data/kinds.ts': await prettier.format(kindFacts(table), style),
    'docs/operations.md': reference(table),
    'docs/model-tools.md': modelTools(call('modelTool.describe')),
  }
  for (const [name, text] of Object.entries(files)) {
    const path = join(root, name)
    if (check && readFileSync(path, 'utf8') !== text) throw new Error(`${name} is out of date. Run \`npm run build\`.`)
    mkdirSync(dirname(path), { recursive: true })
    if (!check) writeFileSync(path, text)
  }
}
