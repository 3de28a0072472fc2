// How well `recall` ranks beside stemmed BM25, and what it and the matching of notes cost at size, on DSH 0.1.
//
// Ranking: with `--data`, each LoCoMo conversation's observations are one project's memories. Its questions of
// categories 1 to 4 count if some observation cites their evidence, and a hit is such an observation in the top five.
// The weights were tuned on files 43 to 50, so the others are reported apart. `fixtures/recall-zh.tsv` (note, tab,
// question) is model-labelled: the model that wrote the ranking wrote it afterwards, and did not tune on it.
// The BM25 beside us has k1 = 1.2 and b = 0.75, Porter stems without stop words, and pairs of Chinese characters.
// Size: 5,000 learned notes in one project, and the 5,000 conversations of the sessions benchmark, first as those of 50
// projects and then all at once. Questions have five words of mixed frequency.
import { existsSync, mkdirSync, readdirSync, readFileSync, utimesSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { stemmer } from '../../.hosts/tools/node_modules/stemmer/index.js'
import { OLD_HOST } from '../support/site.ts'
import { countTokens } from '../support/tokenizer.ts'
import { ourMessages, World } from '../support/world.ts'
import { CHINESE, LATIN, writeConversations } from './sessions/corpus.ts'
import { median, report, scaled, timed } from './support.ts'

interface Quiz {
  notes: string[]
  questions: { text: string; answers: number[] }[]
}

const STOP_WORDS = new Set(
  'a an and are as at be by did do does for from had has have how in is it of on or s that the to was were what when where which who why with'.split(
    ' ',
  ),
)

function termsOf(text: string): string[] {
  const words = (text.toLowerCase().match(/[a-z\d]+/g) ?? []).filter((word) => !STOP_WORDS.has(word))
  const pairs = [...text.matchAll(/(?=(\p{Script=Han}{2}))/gu)].map(([, pair]) => pair!)
  return [...words.map((word) => stemmer(word)), ...pairs]
}

function bm25(notes: string[]): (question: string) => number[] {
  const documents = notes.map(termsOf)
  const usual = documents.flat().length / documents.length
  return (question) => {
    const scores = documents.map(() => 0)
    for (const term of new Set(termsOf(question))) {
      const counts = documents.map((terms) => terms.filter((other) => other === term).length)
      const having = counts.filter(Boolean).length
      const rarity = Math.log(1 + (documents.length - having + 0.5) / (having + 0.5))
      counts.forEach(
        (count, at) =>
          (scores[at]! += (rarity * count * 2.2) / (count + 1.2 * (0.25 + (0.75 * documents[at]!.length) / usual))),
      )
    }
    return [...scores.keys()].filter((at) => scores[at]! > 0).toSorted((a, b) => scores[b]! - scores[a]!)
  }
}

function locomo(path: string): Quiz {
  const data = JSON.parse(readFileSync(path, 'utf8'))
  const bySpeaker = Object.keys(data).flatMap((key) =>
    key.endsWith('_observation') ? Object.values<[string, unknown][]>(data[key]) : [],
  )
  const observations = bySpeaker
    .flat()
    .map(([text, cited]) => ({ text, cited: String(cited).match(/D\d+:\d+/g) ?? ([] as string[]) }))
  const questions = data.qa
    .filter(({ category }) => category <= 4)
    .map(({ question, evidence }) => ({
      text: question,
      answers: [...observations.keys()].filter((at) => observations[at]!.cited.some((line) => evidence.includes(line))),
    }))
  return {
    notes: observations.map(({ text }) => text),
    questions: questions.filter(({ answers }) => answers.length > 0),
  }
}

function chineseQuiz(): Quiz {
  const rows = readFileSync(join(import.meta.dirname, 'fixtures/recall-zh.tsv'), 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.split('\t'))
  return { notes: rows.map(([note]) => note!), questions: rows.map(([, text], at) => ({ text: text!, answers: [at] })) }
}

/** Makes them the learned notes of a folder, under names that tell nothing. */
async function learn(world: World, workspace: string, notes: string[]): Promise<void> {
  const { projectScene } = await world.call('layer.get', { layer: { workspace } })
  for (const [at, note] of notes.entries()) {
    utimesSync(
      world.site.write(
        `dsh/toolroom/memories/${projectScene}/n${'0'.repeat(9)}${at}.md`,
        `---\nlearned: true\n---\n${note}`,
      ),
      1e9,
      1e9,
    )
  }
}

async function compare(world: World, what: string, quizzes: Quiz[]): Promise<void> {
  let [asked, ours, theirs] = [0, 0, 0]
  for (const { notes, questions } of quizzes) {
    const [workspace, peer] = [join(world.site.root, crypto.randomUUID()), bm25(notes)]
    await learn(world, workspace, notes)
    for (const { text, answers } of questions) {
      const { items } = await world.call('recall', { query: text, layer: { workspace }, kinds: ['memory'], limit: 5 })
      asked++
      if (items.some(({ title }) => answers.includes(Number(title.slice(1))))) ours++
      if (
        peer(text)
          .slice(0, 5)
          .some((at) => answers.includes(at))
      )
        theirs++
    }
  }
  report({ what: `Answer in the top five, ${asked} questions of ${what}`, value: (100 * ours) / asked, unit: '%' })
  report({ what: '… with stemmed BM25', value: (100 * theirs) / asked, unit: '%' })
  report({
    what: '… our lead, where five is the aim',
    value: (100 * (ours - theirs)) / asked,
    unit: 'points',
    atLeast: 0,
  })
}

function sentence(seed: number, words: string[], ranks: number[]): string {
  return ranks.map((rank, at) => words[rank + ((seed * (at + 7919)) % rank)]).join(words === LATIN ? ' ' : '的')
}

async function measureSize(world: World): Promise<void> {
  const [count, workspace] = [scaled(5000), join(world.site.root, 'large')]
  const vocabulary = (n: number): string[] => (n % 4 === 0 ? CHINESE : LATIN)
  const question = (n: number): string => sentence(n, vocabulary(n), [20, 100, 500, 2000, 8000])
  const notes = Array.from({ length: count }, (_, n) =>
    sentence(n, vocabulary(n), [3, 10, 20, 50, 100, 200, 500, 1000, 2000, 4000, 8000, 9000]),
  )
  mkdirSync(workspace)
  await learn(world, workspace, notes)
  await learn(world, '/p0', notes)
  writeConversations(count, join(world.site.dshHome, 'sessions'), join(world.site.root, 'texts'))
  // The files settle, and the connections that the host has closed meanwhile are noticed.
  await sleep(3000)
  await world.call('session.index')
  for (const [what, allProjects] of [
    ["a project's conversations", false],
    ['all conversations', true],
  ] as const) {
    const times: number[] = []
    for (let n = 0; n < 61; n++)
      times.push(
        await timed(1, () => world.call('recall', { query: question(n), layer: { workspace: '/p0' }, allProjects })),
      )
    report({ what: `Recall over ${count} notes and ${what} of ${count}`, value: median(times), unit: 'ms', atMost: 20 })
    report({ what: '… in Chinese', value: median(times.filter((_, n) => n % 4 === 0)), unit: 'ms', atMost: 20 })
  }

  // The two conversations take turns. The time is that from sending a message to the model's request.
  const sessions = [await world.host.create(workspace), await world.conversation()]
  const waits = sessions.map((): number[] => [])
  for (let n = 0; n < 61; n++) {
    for (const [at, session] of sessions.entries()) {
      const sent = performance.now()
      const request = await world.say(session, question(n))
      waits[at]!.push(request.at - sent)
      if (n + at === 0)
        report({
          what: `Notes in a first request, of ${count}`,
          value: countTokens(ourMessages(request).join()),
          unit: 'tokens',
          atMost: 8000,
        })
    }
  }
  report({
    what: 'Added to a turn by matching them',
    value: median(waits[0]!.map((ms, n) => ms - waits[1]![n]!)),
    unit: 'ms',
    atMost: 5,
  })
}

const world = await new World(OLD_HOST).create()
try {
  await world.boot()
  const folder =
    process.env.BENCH_DATA &&
    [join(process.env.BENCH_DATA, 'locomo'), process.env.BENCH_DATA].find((dir) => existsSync(join(dir, '26.json')))
  for (const isTuned of folder ? [false, true] : []) {
    const files = readdirSync(folder!).filter((name) => /^\d+\.json$/.test(name) && parseInt(name) >= 43 === isTuned)
    await compare(
      world,
      `LoCoMo, files ${isTuned ? '43 to 50' : '26 to 42'}`,
      files.map((name) => locomo(join(folder!, name))),
    )
  }
  await compare(world, 'the Chinese set', [chineseQuiz()])
  await measureSize(world)
} finally {
  await world.destroy()
}
