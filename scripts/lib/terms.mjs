// One word for each thing. The words that people must not meet are looked for in every text that has both languages.
import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'

const PAIR = /(["'])((?:(?!\1)[^\\\n]|\\.)*)\1,\s*(["'])((?:(?!\3)[^\\\n])*\p{Script=Han}(?:(?!\3)[^\\\n]|\\.)*)\3/gsu

/** Each with the word to use, and the files in which it means something else. @type {[RegExp, string, RegExp?][]} */
const TERMS = [
  [/\bglobal(ly)?\b(?!\/| (AGENTS|instruction|prompt|file))|全局(?! AGENTS|指令|提示)/i, 'Everywhere, 所有位置'],
  [/\bpersonas?\b|人设/i, 'subagent, 子代理'],
  [/\bsessions?\b(?<!Sessions)/i, 'conversation, 对话'],
  [/\bworkspaces?\b|工作区/i, 'project, 项目', /sessions?[/\\]|launch\.rs/],
  [/\blayers?\b/i, 'set-up, 配置'],
]

/** It would read "1 tools". The client has `{count} tool{s}`, and anything can say "Tools: {count}". */
const FIXED_PLURAL = /\{count\} (more )?(?!is\b|was\b|has\b)[a-z]+s\b/

/** @param {string} root */
export function strayTerms(root) {
  const files = ['crates', 'npm'].flatMap((top) =>
    readdirSync(join(root, top), { recursive: true }).map((path) => join(top, String(path))),
  )
  return files
    .filter((path) => /\.(rs|tsx?)$/.test(path) && !/test/.test(path))
    .flatMap((path) =>
      [...readFileSync(join(root, path), 'utf8').matchAll(PAIR)].flatMap(([, , en, , zh]) => {
        const text = `${en} ${zh}`.replaceAll(/\{[^}]*\}/g, '')
        const stray = TERMS.filter(([word, , exempt]) => word.test(text) && !exempt?.test(path))
        const rights = [...stray.map(([, right]) => right), ...(FIXED_PLURAL.test(en ?? '') ? ['it for 1 too'] : [])]
        return rights.map((right) => `${path}: "${en}" should say ${right}`)
      }),
    )
}
