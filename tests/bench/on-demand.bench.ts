// What loading on demand saves and whether the search finds the right tool, on each host, beside that host bare.
//
// The bare host runs the sample servers from its own patch file. Bytes are those that the
// scripted model received. Each query runs in a fresh conversation with every server on demand: it is a hit if the
// next request offers the wanted tool, and at most five are loaded. The queries in `fixtures/` are model-labelled
// (wanted tool, tab, query). They were written from the tools' names before the ranking existed. The same model
// then wrote the ranking and its glossary, and tuned them on the results for `queries-tuning.tsv` alone.
// Leave `queries-held-out.tsv` out of any further tuning.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { ModelRequest } from '../support/model.ts'
import { continues, messageBytes, schemaBytes } from '../support/request-bytes.ts'
import { type HostVersion, NEW_HOST, OLD_HOST } from '../support/site.ts'
import { eventually } from '../support/wait.ts'
import { toolCall, World } from '../support/world.ts'
import { installSampleServers, OFFLINE, prepareCall, sampleServers } from './sample-servers.ts'
import { type Figure, report, scaled } from './support.ts'

type Report = (figure: Figure) => void

const TURNS = 20

const percent = (part: number, whole: number): number => (100 * part) / whole
const mcpTools = ({ tools }: ModelRequest): string[] => tools.filter((name) => name.startsWith('mcp__'))
const searchBytes = (request: ModelRequest): number =>
  schemaBytes(request, /^tool_search$/) + messageBytes(request, 'on-demand')

async function inWorld<T>(version: HostVersion, bare: boolean, work: (world: World) => Promise<T>): Promise<T> {
  const world = await new World(version).create({ bare })
  return work(world).finally(() => world.destroy())
}

async function bareRequest(world: World): Promise<ModelRequest> {
  const insert = Object.entries(sampleServers(world.site)).map(([serverName, server]) => ({
    id: `mcp-${serverName}`,
    name: '@deepseek-ai/dsh-mcp-client',
    config: { serverName, ...server },
  }))
  world.site.write('dsh/cordis.patch.yml', JSON.stringify([{ insert }]))
  await world.boot()
  return world.say(await world.conversation())
}

/** With everything on, the view must tell what the model got. It also lets Toolroom see each server's tools once. */
async function measureView(world: World, bare: ModelRequest, tell: Report): Promise<void> {
  await world.call('memory.save', { scene: 'global', name: '风格', body: '回答要简短。 Keep answers short.' })
  await world.call('persona.save', { name: 'reviewer', description: 'Finds bugs', body: 'Review.' })
  await world.call('switch.set', { kind: 'persona', ids: ['reviewer'], state: 'on' })
  const session = await world.conversation()
  await eventually(async () => {
    for (const { name, status } of (await world.call('mcp.list')).items) assert.equal(status, 'running', name)
  })
  const request = await world.say(session)
  assert.deepEqual(mcpTools(request).toSorted(), mcpTools(bare).toSorted())
  const { parts, messages } = await world.call('context.get', { layer: { session } })
  for (const [what, shown, received] of [
    ['MCP schemas', parts.find(({ part }) => part === 'mcp')!.bytes, schemaBytes(request)],
    ['our messages', Buffer.byteLength(messages.map(({ text }) => text).join('')), messageBytes(request)],
  ] as const) {
    tell({
      what: `view's error on ${what}`,
      value: percent(Math.abs(shown - received), received),
      unit: '%',
      atMost: 2,
    })
  }
}

async function measureFirstRequest(world: World, bare: ModelRequest, names: string[]): Promise<number> {
  const session = await world.conversation()
  const others = Object.keys(sampleServers(world.site)).filter((name) => !names.includes(name))
  if (others.length > 0) await world.call('switch.set', { layer: { session }, kind: 'mcp', ids: others, state: 'off' })
  const request = await world.say(session)
  assert.ok(request.tools.includes('tool_search'))
  const ours = schemaBytes(request, /^mcp__|_mcp_resource/) + searchBytes(request) + messageBytes(request, 'mcp')
  return percent(ours, schemaBytes(bare, new RegExp(`^mcp__(${names.join('|')})__`)))
}

async function measureQueries(world: World, tell: Report): Promise<void> {
  const total = { queries: 0, found: 0, called: 0, succeeded: 0 }
  for (const set of ['tuning', 'held-out']) {
    const lines = readFileSync(join(import.meta.dirname, 'fixtures', `queries-${set}.tsv`), 'utf8')
      .trim()
      .split('\n')
    const queries = lines.slice(0, scaled(lines.length))
    let found = 0
    for (const line of queries) {
      const [id, query] = line.split('\t') as [string, string]
      const [session, name] = [await world.conversation(), `mcp__${id.replace('/', '__')}`]
      const loaded = mcpTools(await world.say(session, toolCall('tool_search', { query })))
      assert.ok(loaded.length <= 5)
      if (!loaded.includes(name)) continue
      found++
      const args = prepareCall(world.site, id)
      if (!args) continue
      // A destructive tool asks first, and the user agrees.
      const { results } = await world.host.turn(session, toolCall(name, args), { approve: true })
      const [result = 'Error: no result'] = results
      total.called++
      if (result.startsWith('Error')) console.error(`${name}: ${result}`)
      else total.succeeded++
    }
    const what = `wanted tool in the top five, ${queries.length} ${set} queries`
    tell({ what, value: percent(found, queries.length), unit: '%', atLeast: 90 })
    total.queries += queries.length
    total.found += found
  }
  const { queries, found, called, succeeded } = total
  tell({
    what: `wanted tool in the top five, all ${queries} queries`,
    value: percent(found, queries),
    unit: '%',
    atLeast: 90,
  })
  tell({
    what: `of ${called} offline tools found, called successfully`,
    value: percent(succeeded, called),
    unit: '%',
    atLeast: 100,
  })
}

async function countSteadyTurns(world: World): Promise<number> {
  const session = await world.conversation()
  let before = await world.say(session, toolCall('tool_search', { query: 'add two numbers' }))
  let steady = 0
  for (let turn = 0; turn < TURNS; turn++) {
    const after = await world.say(
      session,
      turn % 2 ? 'SAY ok' : toolCall('mcp__everything__get-sum', { a: turn, b: 1 }),
    )
    if (continues(before, after)) steady++
    before = after
  }
  return steady
}

installSampleServers()
for (const version of [OLD_HOST, NEW_HOST]) {
  if (!version.startsWith(process.env.TOOLROOM_HOST ?? '')) continue
  const tell: Report = (figure) => report({ ...figure, what: `DSH ${version}: ${figure.what}` })
  const bare = await inWorld(version, true, bareRequest)
  tell({ what: 'MCP tools on the bare host', value: mcpTools(bare).length, unit: 'tools', atLeast: 125 })
  tell({ what: 'their schemas', value: schemaBytes(bare) / 1000, unit: 'KB' })

  await inWorld(version, false, async (world) => {
    await world.boot()
    const servers = sampleServers(world.site)
    const all = Object.keys(servers)
    for (const [name, server] of Object.entries(servers)) await world.call('mcp.save', { name, ...server })
    await world.call('budget.set', { tokens: 'unlimited' })
    await measureView(world, bare, tell)
    await world.call('switch.set', { kind: 'mcp', ids: all, state: 'on-demand' })
    for (const [names, atMost] of [
      [all, 5],
      [OFFLINE, 10],
    ] as const) {
      const value = await measureFirstRequest(world, bare, names)
      tell({ what: `first request with ${names.length} servers on demand, of their schemas`, value, unit: '%', atMost })
    }
    await measureQueries(world, tell)
    const steady = await countSteadyTurns(world)
    tell({ what: 'turns whose request only adds to the last', value: steady, unit: 'turns', atLeast: TURNS })
    assert.deepEqual((await world.call('health.get')).problems, [])
  })
}
