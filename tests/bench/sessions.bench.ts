// Searching, parsing, indexing and importing conversations, on DSH 0.1.
//
// Conversations: 5,000 logs of 20 turns and 40 KB of text each, in 50 projects. Three in four are made of 50,000
// made-up Latin words, the others of 20,000 words of two Chinese characters, all drawn by Zipf's law.
// Queries: words of seven ranks from the commonest to the rare, each as a Latin word, two Latin words, a Chinese word
// and one Chinese character. Each goes over HTTP and returns 50 ranked snippets. ripgrep gets the same text as plain
// files in the page cache, and has only to name the files with the first word.
// Transcripts: 200 MB of Claude Code lines, once with reasoning and tool output as in real ones, once with text only.
// Toolroom checks every line as JSON, walks the tree and returns a preview; it decodes the other replies only when it
// imports them. Node parses each line and keeps nothing. Each run has a process of its own.
// Stalls: the longest gap between ticks of a 1 ms timer inside the host, whoever's code caused it.
// Growth: the time per byte at full size over that at a tenth of it. BENCH_SCALE=10 takes this up to 2 GB.
import assert from 'node:assert/strict'
import { execFile } from 'node:child_process'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { promisify } from 'node:util'
import { OLD_HOST } from '../support/site.ts'
import { eventually } from '../support/wait.ts'
import { World } from '../support/world.ts'
import { CHINESE, LATIN, writeConversations, writeTranscript } from './sessions/corpus.ts'
import { median, report, scaled, timed } from './support.ts'

const RANKS = [0, 10, 50, 200, 1000, 5000, 15_000]
const QUERIES = RANKS.flatMap((rank) => [
  LATIN[rank]!,
  `${LATIN[rank]} ${LATIN[rank + 40]}`,
  CHINESE[rank]!,
  CHINESE[rank]![1]!,
])
/** Time that grew with the square of the size would give 10. */
const LINEAR = 1.5

const run = promisify(execFile)
const helper = (name: string): string => join(import.meta.dirname, 'sessions', name)

async function inHost<T>(work: (world: World) => Promise<T>): Promise<T> {
  const world = await new World(OLD_HOST).create()
  try {
    world.site.env.NODE_OPTIONS = `--import=${pathToFileURL(helper('stall-probe.ts'))}`
    await world.boot()
    return await work(world)
  } finally {
    await world.destroy()
  }
}

async function longestStall({ process: host }: World): Promise<{ wall: number; busy: number }> {
  const from = host.log().length
  process.kill(host.pid, 'SIGUSR2')
  return eventually(() => JSON.parse(/stall (.+)\n/.exec(host.log().slice(from))![1]!))
}

/** Returns how long `work` took. */
async function watchStalls(world: World, during: string | undefined, work: () => Promise<unknown>): Promise<number> {
  await longestStall(world)
  const ms = await timed(1, work)
  const { wall, busy } = await longestStall(world)
  if (!during) return ms
  report({ what: `Longest stall of the host while ${during}`, value: wall, unit: 'ms', atMost: 50 })
  report({ what: `Most processor time between two ticks while ${during}`, value: busy, unit: 'ms' })
  return ms
}

/** Indexes as the panel does, in the background. Returns the milliseconds per byte of text. */
async function index(world: World, count: number, isReported: boolean): Promise<number> {
  const bytes = writeConversations(count, join(world.site.dshHome, 'sessions'), join(world.site.root, 'texts'))
  const isWhole = async (): Promise<void> => {
    const reply = await world.reply('session.list', { limit: 1 }, { 'x-toolroom-from': 'panel' })
    assert.deepEqual(reply.ok && [reply.value.indexing, reply.value.total], [null, count])
  }
  const ms = await watchStalls(world, isReported ? 'indexing' : undefined, () => eventually(isWhole, 3_600_000))
  const what = `Indexing ${count} conversations, ${Math.round(bytes / 1e6)} MB of text`
  if (isReported) report({ what, value: ms / 1000, unit: 's' })
  return ms / bytes
}

async function search(world: World): Promise<void> {
  const ours: number[] = []
  for (const query of QUERIES) ours.push(await timed(5, () => world.call('search', { query })))
  report({ what: 'Search, median query', value: median(ours), unit: 'ms', atMost: 20 })
  report({ what: 'Search, slowest query', value: Math.max(...ours), unit: 'ms' })

  if (!(await run('rg', ['--version']).catch(() => false))) {
    const row = 'Search against ripgrep: NOT MEASURED, as ripgrep (rg) is not installed. Times faster'
    return report({ what: row, value: 0, unit: '×', atLeast: 1 })
  }
  const ripgrep = async (word: string): Promise<number> => {
    const args = ['--no-config', '--no-ignore', '-liF', word, join(world.site.root, 'texts')]
    // It exits with 1 if nothing matched.
    const { stdout } = await run('rg', args, { maxBuffer: 2 ** 28 }).catch((failure) =>
      failure.code === 1 ? failure : Promise.reject(failure),
    )
    return stdout.split('\n').length - 1
  }
  const theirs: number[] = []
  for (const query of QUERIES) theirs.push(await timed(3, () => ripgrep(query.split(' ')[0]!)))
  for (const query of RANKS.flatMap((rank) => [CHINESE[rank]!, CHINESE[rank]![1]!])) {
    assert.equal((await world.call('search', { query })).total, await ripgrep(query), `the two disagree on ${query}`)
  }
  report({ what: 'ripgrep over the same text, median query', value: median(theirs), unit: 'ms' })
  report({ what: 'Search, times faster than ripgrep', value: median(theirs) / median(ours), unit: '×', atLeast: 1 })
}

/** Returns Toolroom's milliseconds per byte. */
async function parse(world: World, bytes: number, hasTools: boolean, isReported: boolean): Promise<number> {
  const path = join(world.site.root, 'parsed.jsonl')
  const turns = writeTranscript(path, bytes, hasTools)
  const addon = join(world.site.packageDir(), 'dist', `toolroom.${process.platform}-${process.arch}.node`)
  const once = async (...args: string[]): Promise<{ ms: number; megabytes: number }> => {
    const env = { ...world.site.env, NODE_OPTIONS: '' }
    const measured = JSON.parse((await run(process.execPath, [helper('parse-once.ts'), path, ...args], { env })).stdout)
    assert.equal(measured.turns, turns)
    return measured
  }
  const rounds = []
  for (let round = 0; round < 5; round++) rounds.push({ ours: await once(addon), node: await once() })
  rmSync(path)
  const [ours, node] = [median(rounds.map((round) => round.ours.ms)), median(rounds.map((round) => round.node.ms))]
  if (!isReported) return ours / bytes
  const what = `Parsing a ${Math.round(bytes / 1e6)} MB transcript ${hasTools ? 'with tools' : 'of text only'}`
  report({ what, value: ours, unit: 'ms' })
  report({ what: `${what}, times faster than readline`, value: node / ours, unit: '×', atLeast: 2 })
  const memory = Math.max(...rounds.map((round) => round.ours.megabytes))
  report({ what: `${what}, extra memory`, value: memory, unit: 'MB', atMost: Math.max(150, scaled(150)) })
  return ours / bytes
}

/** Returns the milliseconds per byte. */
async function importTranscript(world: World, bytes: number, isReported: boolean): Promise<number> {
  const path = join(world.site.root, 'imported.jsonl')
  writeTranscript(path, bytes, true)
  const ms = await watchStalls(world, isReported ? 'importing' : undefined, () =>
    world.call('session.import', { paths: [path], workspace: world.site.workspace }),
  )
  if (isReported) report({ what: `Importing a ${Math.round(bytes / 1e6)} MB transcript`, value: ms / 1000, unit: 's' })
  return ms / bytes
}

async function measure(world: World, share: number): Promise<Record<string, number>> {
  const [isFull, bytes] = [share === 1, scaled(200e6 * share)]
  const indexing = await index(world, scaled(5000 * share), isFull)
  if (isFull) await search(world)
  if (isFull) await parse(world, bytes, false, true)
  return {
    indexing,
    parsing: await parse(world, bytes, true, isFull),
    importing: await importTranscript(world, bytes, isFull),
  }
}

const tenth = await inHost((world) => measure(world, 0.1))
const full = await inHost((world) => measure(world, 1))
for (const [work, perByte] of Object.entries(full)) {
  report({
    what: `Time per byte of ${work} at ten times the size`,
    value: perByte / tenth[work]!,
    unit: '×',
    atMost: LINEAR,
  })
}
