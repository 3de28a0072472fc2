// Checks that modules import only from their own level and the levels before it, never in a circle.
import { readdirSync, readFileSync } from 'node:fs'
import { join, posix } from 'node:path'

/**
 * @typedef {object} Area
 * @property {string} dir
 * @property {string[]} levels Modules by level, apart by spaces. `*` is every module that is not named.
 * @property {string[]} [nested] Folders whose entries are modules of their own.
 * @typedef {{ from: string, to: string, file: string }} Import
 */

/** @type {Area[]} */
export const AREAS = [
  { dir: 'crates/base/src', levels: ['*'] },
  { dir: 'crates/kernel/src', levels: ['*'] },
  {
    dir: 'crates/core/src',
    nested: ['kinds'],
    levels: ['agents', '*', 'scene context session', 'remembering transfer', 'host', 'entrances', 'registry handlers'],
  },
  { dir: 'crates/cli/src', levels: ['*'] },
  { dir: 'npm/client', levels: ['host', 'data', 'ui', 'scope', '*', 'panel', 'chip', 'index'] },
]

/** These only gather other modules, or test them. */
export const UNCHECKED = /^(lib|kinds\/mod)\.rs$|(^|[/_])(tests?|testing)(\.rs$|\/)/

/**
 * The paths that a `use` tree names: `a::{b, c::d}` gives `a::b` and `a::c::d`.
 * @param {string} tree
 */
function pathsIn(tree) {
  const [prefixes, paths] = [[''], /** @type {string[]} */ ([])]
  for (const [, path, opens, closes] of tree.matchAll(/([\w:*]*)(?: as \w+)?\s*(\{)?(\})?/g)) {
    if (opens) prefixes.push(prefixes.at(-1) + String(path))
    else if (path) paths.push(prefixes.at(-1) + path)
    if (closes) prefixes.pop()
  }
  return paths
}

/**
 * Rust without its tests, strings and comments.
 * @param {string} text
 */
export function codeOf(text) {
  return text.replace(/#\[cfg\(test\)\]\nmod \w+ \{[^]*|"(?:\\[^]|[^"\\])*"|'\\?"'|\/\/.*/g, '')
}

/**
 * What a Rust file names in its own crate, as paths from the crate's root.
 * @param {string} file
 * @param {string} text
 */
function rustTargets(file, text) {
  const own = file.replace(/(\/mod)?\.rs$/, '')
  const trees = codeOf(text).matchAll(/(?<=use )(?:crate|super)::[^;]*|(?<![$\w:])(?:crate|super)(?:::\w+)+/g)
  return [...trees]
    .flatMap(([tree]) => pathsIn(tree))
    .map((path) => path.replaceAll('::', '/'))
    .map((path) => (path.startsWith('crate/') ? path.slice(6) : posix.join(own, path.replaceAll('super/', '../'))))
}

/**
 * @param {string} file
 * @param {string} text
 */
function clientTargets(file, text) {
  const paths = [...text.matchAll(/(?:from|import) '(\.[^']*)'/g)].map(([, path]) => posix.join(file, '..', path ?? ''))
  return paths.filter((path) => !path.startsWith('..'))
}

/**
 * The source files under a folder, by their paths in it.
 * @param {string} dir
 */
export function sourcesIn(dir) {
  const listed = readdirSync(dir, { recursive: true, encoding: 'utf8' })
  return listed.filter((file) => /\.(rs|tsx?)$/.test(file)).map((file) => file.replaceAll('\\', '/'))
}

/**
 * @param {string} root
 * @param {Area} area
 * @returns {Import[]}
 */
function importsIn(root, { dir, nested = [] }) {
  const files = sourcesIn(join(root, dir))
  const read = (/** @type {string} */ file) => readFileSync(join(root, dir, file), 'utf8')
  const moduleOf = (/** @type {string} */ path) => {
    const parts = path.replace(/\.\w+$/, '').split('/')
    return parts.slice(0, nested.includes(parts[0] ?? '') ? 2 : 1).join('/')
  }
  const checked = files.filter((file) => !UNCHECKED.test(file))
  const modules = new Set(checked.map(moduleOf))
  // A name that comes through the crate's prelude is an import from the module that it lives in.
  const prelude = files.includes('lib.rs')
    ? rustTargets('lib.rs', /mod prelude \{[^]*?\n\}/.exec(read('lib.rs'))?.[0] ?? '')
    : []
  return checked.flatMap((file) => {
    const text = read(file)
    const targets = (file.endsWith('.rs') ? rustTargets : clientTargets)(file, text)
    if (targets.includes('prelude/*')) {
      const words = new Set(
        codeOf(text)
          .replace(/^ +[A-Z]\w*\(.*\),$/gm, '')
          .match(/(?<!::)\b\w+/g),
      )
      targets.push(...prelude.filter((path) => words.has(posix.basename(path))))
    }
    const from = moduleOf(file)
    const others = [...new Set(targets.map(moduleOf))].filter((to) => to !== from && modules.has(to))
    return others.map((to) => ({ from, to, file: `${dir}/${file}` }))
  })
}

/**
 * @param {Import[]} imports
 * @param {string} from
 * @param {string} to
 */
function leads(imports, from, to) {
  const reached = new Set([from])
  for (const module of reached) for (const next of imports) if (next.from === module) reached.add(next.to)
  return reached.has(to)
}

/**
 * A sentence for each import that breaks a rule.
 * @param {string} root
 * @param {Area} area
 */
export function faultsIn(root, area) {
  const levelOf = (/** @type {string} */ module) => {
    const named = area.levels.findIndex((names) => names.split(' ').includes(module))
    return named < 0 ? area.levels.indexOf('*') : named
  }
  const imports = importsIn(root, area)
  const onOneLevel = imports.filter(({ from, to }) => levelOf(from) === levelOf(to))
  return imports.flatMap(({ from, to, file }) => {
    if (levelOf(to) > levelOf(from)) return [`${file} imports ${to}, which is built on the level of ${from}.`]
    return leads(onOneLevel, to, from) ? [`${file} imports ${to}, which leads back to ${from}.`] : []
  })
}
