// Checks that the code which serves every kind of item names none of them.
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { codeOf, sourcesIn, UNCHECKED } from './levels.mjs'

const KINDLESS = [
  /^kernel\/src\/(layers|guards|items|history|operations|names)\//,
  /^core\/src\/(scene\/|transfer\/pack\/|context\/(costs\/|usage)|entrances\/(search|chat\/(menu|find|catalog)))/,
]

/**
 * Where a kind's key is the word for something else.
 * @type {[RegExp, string][]}
 */
const HOMONYMS = [
  // All that one source offers to an import.
  [/transfer\/pack\//, 'bundle'],
  // The name that a subagent was started under.
  [/layers\/role\.rs$/, 'persona'],
  // The menu's section for what any kind's `prompts` offers.
  [/chat\/menu\.rs$/, 'quick-prompt'],
]

/**
 * A sentence for each file that names a kind in an import, an identifier or a string of one word.
 * @param {string} root
 */
export function namedKinds(root) {
  const files = ['kernel/src', 'core/src']
    .flatMap((dir) => sourcesIn(join(root, 'crates', dir)).map((file) => `${dir}/${file}`))
    .filter((file) => !UNCHECKED.test(file))
  const read = (/** @type {string} */ file) => readFileSync(join(root, 'crates', file), 'utf8')
  const declared = files.filter((file) => file.includes('/kinds/')).map(read)
  const keys = [...declared.join('').matchAll(/KindInfo \{\s*key: "([\w-]+)"/g)].map(([, key]) => String(key))
  if (keys.length === 0) return ['No kind was found in crates/core/src/kinds.']
  return files
    .filter((file) => KINDLESS.some((place) => place.test(file)))
    .flatMap((file) => {
      const code = codeOf(read(file).replace(/"([\w-]+)"/g, ' $1 '))
      const words = code.replace(/([a-z])([A-Z])/g, '$1-$2').replaceAll('_', '-')
      const isNamed = (/** @type {string} */ key) =>
        new RegExp(`\\b${key.replace(/y$/, '(y|ie)')}s?\\b`, 'i').test(words) &&
        !HOMONYMS.some(([place, word]) => word === key && place.test(file))
      const named = [...keys.filter(isNamed), ...(code.match(/(?<=\bkinds::)\w+|\bkinds::\{/g) ?? [])]
      return named.length > 0
        ? [`crates/${file} names ${[...new Set(named)].join(', ')}. Ask the registry instead.`]
        : []
    })
}
