// Generated conversations and transcripts. The same seed gives the same bytes.
import { closeSync, mkdirSync, openSync, writeFileSync, writeSync } from 'node:fs'
import { join } from 'node:path'
import { constants, zstdCompressSync } from 'node:zlib'

const SYLLABLES = [...'bdfghklmnprstvz'].flatMap((consonant) => [...'aeiou'].map((vowel) => consonant + vowel))
const DRAWS = 2 ** 20

let state = 1
function random(below: number): number {
  state = (Math.imul(state, 1664525) + 1013904223) >>> 0
  return Math.floor((state / 2 ** 32) * below)
}

/** A table to draw from, in which the word of rank N is 1/N as common as the first (Zipf's law). */
function zipf(words: string[]): string[] {
  const harmonic = words.reduce((sum, _, rank) => sum + 1 / (rank + 1), 0)
  return words.flatMap((word, rank) => Array<string>(Math.ceil(DRAWS / harmonic / (rank + 1))).fill(word))
}

function distinct(count: number, make: (rank: number) => string): string[] {
  const words = new Set<string>()
  while (words.size < count) words.add(make(words.size))
  return [...words]
}

const syllables = (count: number): string => Array.from({ length: count }, () => SYLLABLES[random(75)]).join('')
const characters = zipf(distinct(3000, () => String.fromCodePoint(0x4e00 + random(20000))))
const character = (): string => characters[random(characters.length)]!

/** Both are in order of frequency. */
export const LATIN = distinct(50_000, (rank) => syllables(rank < 30 ? 1 : rank < 1000 ? 2 + random(2) : 3 + random(2)))
export const CHINESE = distinct(20_000, () => character() + character())
const [latin, chinese] = [zipf(LATIN), zipf(CHINESE)]

function prose(bytes: number, isChinese: boolean): string {
  const table = isChinese ? chinese : latin
  let text = ''
  for (let count = 1; text.length * (isChinese ? 3 : 1) < bytes; count++) {
    const ending = count % 12 > 0 ? (isChinese ? '' : ' ') : isChinese ? '。\n' : '.\n'
    text += table[random(table.length)] + ending
  }
  return text
}

/** Logs as DSH 0.1 writes them, and the same text as one plain file each. Returns the bytes of text. */
export function writeConversations(count: number, logs: string, texts: string): number {
  const frame = (lines: object[]): Buffer =>
    zstdCompressSync(lines.map((line) => `${JSON.stringify(line)}\n`).join(''), {
      params: { [constants.ZSTD_c_checksumFlag]: 1 },
    })
  let bytes = 0
  mkdirSync(texts, { recursive: true })
  for (let number = 0; number < count; number++) {
    const [id, project, time] = [`session-${number}`, `p${number % 50}`, Date.UTC(2026, 0, 1) + number * 60_000]
    const frames = [
      frame([{ type: 'session', version: 0, id, createdAt: time, cwd: `/${project}`, delegationDepth: 0 }]),
    ]
    let [seq, all] = [0, '']
    for (let turn = 1; turn <= 20; turn++) {
      const [prompt, reply] = [prose(300, number % 4 === 0), prose(1700, number % 4 === 0)]
      const message = (role: string, text: string, source: object): object => ({
        id: `${role}-${turn}`,
        role,
        content: [{ type: 'text', text }],
        source,
      })
      const answer = message('assistant', reply, { kind: 'model', provider: 'p', model: 'm' })
      const events = [
        { type: 'turn/start', data: { turn } },
        { type: 'step/start', data: { turn, step: 1 } },
        { type: 'user/message', data: message('user', prompt, { kind: 'user' }), surfaceOp: 'append' },
        { type: 'assistant/message', data: { turn, step: 1, message: answer }, surfaceOp: 'append' },
        { type: 'step/end', data: { turn, step: 1 } },
        { type: 'turn/end', data: { turn, reason: { kind: 'completed' } } },
      ]
      frames.push(frame(events.map((event) => ({ ...event, seq: seq++, time }))))
      all += `${prompt}\n${reply}\n`
    }
    const dir = join(logs, `--${project}--`, id)
    mkdirSync(dir, { recursive: true })
    writeFileSync(join(dir, 'session.jsonl.zstd'), Buffer.concat(frames))
    writeFileSync(join(texts, `${id}.txt`), all)
    bytes += Buffer.byteLength(all)
  }
  return bytes
}

/** A Claude Code transcript of about `bytes`. Returns how many prompts it holds. */
export function writeTranscript(path: string, bytes: number, hasTools: boolean): number {
  const file = openSync(path, 'w')
  const uuid = (number: number): string => `00000000-0000-4000-8000-${String(number).padStart(12, '0')}`
  let [lines, written, turns] = [0, 0, 0]
  function add(role: string, message: object, more: object = {}): void {
    const parentUuid = lines > 0 ? uuid(lines) : null
    const common = { isSidechain: false, userType: 'external', cwd: '/srv/app', sessionId: uuid(0), version: '2.1.50' }
    const timestamp = new Date(Date.UTC(2026, 0, 1) + ++lines * 1000).toISOString()
    const line = { parentUuid, ...common, type: role, message: { role, ...message }, uuid: uuid(lines), timestamp }
    written += writeSync(file, `${JSON.stringify({ ...line, ...more })}\n`)
  }
  const reply = (id: string, block: object): void =>
    add('assistant', { id, model: 'm', content: [block], usage: { input_tokens: 9000, output_tokens: 400 } })

  for (; written < bytes; turns++) {
    const isChinese = turns % 4 === 0
    add('user', { content: prose(300, isChinese) })
    if (hasTools) {
      const [id, output] = [`toolu_${turns}`, prose(3000, false)]
      reply(`msg_${turns}a`, { type: 'thinking', thinking: prose(600, false), signature: 'x'.repeat(300) })
      reply(`msg_${turns}a`, { type: 'tool_use', id, name: 'Bash', input: { command: prose(60, false) } })
      const result = { type: 'tool_result', tool_use_id: id, content: output }
      add('user', { content: [result] }, { toolUseResult: { stdout: output, stderr: '' } })
    }
    reply(`msg_${turns}b`, { type: 'text', text: prose(1200, isChinese) })
  }
  closeSync(file)
  return turns
}
