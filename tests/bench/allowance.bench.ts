// What a request carries under default settings, and what the search finds on public data.
//
// The set-up is what a first request holds beyond that of an empty bare host, counted with DeepSeek V3's tokenizer.
// 134 tools are those of the sample servers. With `--data`, 527 are LiveMCPBench's, and without it copies of the 134;
// 5,000 are copies of the 527. One process on loopback lists them all. A search is timed inside the host, after a turn.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { serveWeb } from '../e2e/mcp/web-server.ts'
import type { ModelRequest } from '../support/model.ts'
import { continues } from '../support/request-bytes.ts'
import { type HostVersion, NEW_HOST, OLD_HOST } from '../support/site.ts'
import { countTokens } from '../support/tokenizer.ts'
import { World } from '../support/world.ts'
import { installSampleServers, sampleServers } from './sample-servers.ts'
import { addClock, median, report, scaled } from './support.ts'

interface Tool {
  server: string
  name: string
  description: string
  parameters: unknown
}

const DATA = process.env.BENCH_DATA
const dataSet = (path: string) => JSON.parse(readFileSync(join(DATA!, 'tool-search', `${path}.json`), 'utf8'))
const SETS = [
  { tools: 'livemcp', queries: 'livemcp', named: 88, topFive: 73 },
  { tools: 'livemcp', queries: 'livemcp-bilingual', named: 95, topFive: 88 },
  { tools: 'acebench-zh', queries: 'acebench-zh', named: 97, topFive: 90 },
]

let listed = new Map<string, Tool[]>()
const lister = await serveWeb({
  intercept({ id, method }, res) {
    if (method !== 'tools/list') return false
    const own = listed.get(new URL(res.req.url, 'http://a').searchParams.get('of')!)!
    const tools = own.map(({ name, description, parameters }) => ({ name, description, inputSchema: parameters }))
    return res
      .writeHead(200, { 'content-type': 'application/json' })
      .end(JSON.stringify({ jsonrpc: '2.0', id, result: { tools } }))
  },
})

function copies(tools: Tool[], count: number): Tool[] {
  const copy = (_: unknown, n: number): Tool => {
    const [tool, round] = [tools[n % tools.length]!, Math.floor(n / tools.length)]
    return { ...tool, server: round > 0 ? `${tool.server.slice(0, 28)}-${round}` : tool.server }
  }
  return Array.from({ length: count }, copy)
}

const wholeOf = ({ body, system, text }: ModelRequest): string => JSON.stringify(body.tools) + system + text

/** A first request in a home with these tools and so many skills, after which `more` may use the home. */
async function inHome(
  version: HostVersion,
  bare: boolean,
  tools: Tool[],
  skills: number,
  more?: (world: World, names: Map<string, string>) => unknown,
) {
  const world = await new World(version).create({ bare })
  try {
    for (let n = 0; n < skills; n++) {
      const name = `${['review', 'deploy', 'translate', 'analyse'][n % 4]}-procedure-${n}`
      const description = `Carries out ${name} from start to end. ${'Use it when the user asks for that procedure. '.repeat(3)}`
      world.site.write(
        `dsh/skills/${name}/SKILL.md`,
        `---\nname: ${name}\ndescription: ${description}\n---\nThe steps.\n`,
      )
    }
    listed = Map.groupBy(tools, ({ server }) => server)
    const servers = [...listed.keys()].map((name) => ({ name, url: `${lister.url}?of=${encodeURIComponent(name)}` }))
    const row = ({ name, url }, n: number) => ({
      id: `mcp-${n}`,
      name: '@deepseek-ai/dsh-mcp-client',
      config: { serverName: name.replaceAll(/[^\w-]/g, '-').slice(0, 32), transport: 'streamable-http', url },
    })
    if (bare) world.site.write('dsh/cordis.patch.yml', JSON.stringify([{ insert: servers.map(row) }]))
    else addClock(world, 'mcp-clock')
    await world.boot()
    const hostNames = new Map<string, string>()
    for (const server of bare ? [] : servers) {
      const { name } = await world.call('mcp.save', server)
      for (const tool of (await world.call('mcp.test', { name })).tools)
        hostNames.set(`${server.name}/${tool.name}`, tool.hostName)
    }
    const request = await world.say(await world.conversation())
    await more?.(world, hostNames)
    return request
  } finally {
    await world.destroy()
  }
}

async function search(world: World, session: string, query: string): Promise<{ text: string; ms: number }> {
  return (await world.host.post('/mcp-clock', { job: 'search', session, query })).json()
}

async function timeSearches(world: World): Promise<void> {
  const queries = readFileSync(join(import.meta.dirname, 'fixtures/queries-held-out.tsv'), 'utf8').match(/(?<=\t).+/g)!
  const times: number[] = []
  for (const query of queries.slice(0, 21)) {
    const session = await world.conversation()
    await world.say(session)
    times.push((await search(world, session, query)).ms)
  }
  report({ what: '… a search among them', value: median(times), unit: 'ms', atMost: 5 })
}

async function changeMemories(world: World): Promise<void> {
  const write = (n: number, text: string) => world.site.write(`dsh/toolroom/memories/global/note-${n}.md`, text)
  for (let n = 0; n < 100; n++)
    write(n, n < 10 ? 'Answer in English.' : `Rule ${n}. ${'Keep to the house style. '.repeat(39)}`)
  const session = await world.conversation()
  const requests = [await world.say(session)]
  for (let n = 0; n < 10; n++) {
    write(n, 'Answer in Chinese, briefly.')
    requests.push(await world.say(session))
    assert.ok(continues(requests.at(-2)!, requests.at(-1)!))
  }
  assert.equal(requests.at(-1)!.text.match(/in Chinese/g)!.length, 10)
  const value = (Buffer.byteLength(requests.at(-1)!.text) - Buffer.byteLength(requests[0]!.text)) / 1000
  report({ what: `Ten small changes among 100 memories (DSH ${world.version})`, value, unit: 'KB', atMost: 5 })
}

async function sampleTools(): Promise<Tool[]> {
  const tools: Tool[] = []
  await inHome(OLD_HOST, false, [], 0, async (world) => {
    for (const [server, definition] of Object.entries(sampleServers(world.site))) {
      tools.push(...(await world.call('mcp.test', definition)).tools.map((tool) => ({ ...tool, server })))
    }
  })
  return tools
}

installSampleServers()
const sample = await sampleTools()
const wild: Tool[] = DATA ? dataSet('tools/livemcp') : copies(sample, 527)
for (const version of [OLD_HOST, NEW_HOST]) {
  const empty = wholeOf(await inHome(version, true, [], 0))
  const beyond = (request: ModelRequest) => ({
    tokens: countTokens(wholeOf(request)) - countTokens(empty),
    bytes: Buffer.byteLength(wholeOf(request)) - Buffer.byteLength(empty),
  })
  const [many, skills] = [copies(wild, scaled(5000)), scaled(1000)]
  for (const [tools, count] of [
    [sample, 0],
    [sample, skills],
    [wild, skills],
    [many, skills],
  ] as [Tool[], number][]) {
    const request = await inHome(version, false, tools, count, tools === many ? timeSearches : undefined)
    const { tokens, bytes } = beyond(request)
    assert.ok(request.tools.length <= 128)
    const what = `Set-up with ${tools.length} tools and ${count} skills (DSH ${version})`
    report({ what, value: tokens, unit: 'tokens', atMost: count > 0 ? 8000 : 4000 })
    report({ what: '… in bytes', value: bytes, unit: 'B', atMost: 27_000 })
    if (tools !== many)
      report({
        what: '… on the bare host',
        value: beyond(await inHome(version, true, tools, count)).tokens,
        unit: 'tokens',
      })
  }
  await inHome(version, false, [], 0, changeMemories)
}

for (const set of DATA ? SETS : []) {
  await inHome(OLD_HOST, false, dataSet(`tools/${set.tools}`), 0, async (world, hostNames) => {
    const [session, places] = [await world.conversation(), [] as number[]]
    await world.say(session)
    for (const { text, expected } of dataSet(`dev/${set.queries}.queries`)) {
      const named = (await search(world, session, text.slice(0, 1000))).text.match(/(?<=^- )mcp__[\w-]+/gm) ?? []
      places.push(named.findIndex((name) => expected.some((id) => hostNames.get(id) === name)))
    }
    const share = (most: number): number => (100 * places.filter((at) => at >= 0 && at < most).length) / places.length
    report({
      what: `Wanted tool among the names, ${places.length} queries of ${set.queries}`,
      value: share(20),
      unit: '%',
      atLeast: set.named,
    })
    report({ what: '… among the first five', value: share(5), unit: '%', atLeast: set.topFive })
  })
}
lister.close()
