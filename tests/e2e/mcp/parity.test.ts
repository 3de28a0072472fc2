// One real server, run by the host's client and by ours.
import assert from 'node:assert/strict'
import { appendFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { OLD_HOST, realServer } from '../../support/site.ts'
import { onHosts, toolCall } from '../../support/world.ts'
import { untilStatus } from './support.ts'

const SCRIPT = [
  ['echo', { message: '你好' }],
  ['get-sum', { a: 'not a number' }],
  ['get-tiny-image'],
  ['get-annotated-message', { messageType: 'error', includeImage: true }],
  ['get-structured-content', { location: 'Chicago' }],
  ['get-resource-links', { count: 2 }],
  ['get-resource-reference'],
].map(([name, args]) => toolCall(`mcp__all__${name}`, args))

const RESOURCES = [
  toolCall('list_mcp_resources', { server: 'all' }),
  toolCall('list_mcp_resource_templates', { server: 'all' }),
  toolCall('read_mcp_resource', { server: 'all', uri: 'demo://resource/static/document/features.md' }),
]

/** Makes the default model one that takes images, or one that does not. */
function modelWith(inputModalities: string[]) {
  const models = ['deepseek-v4-flash', 'deepseek-v4-pro', 'deepseek-flash'].map((id) => ({ id, inputModalities }))
  const row = { id: 'llm-deepseek', config: { models } }
  return ({ site }) => appendFileSync(join(site.root, 'offline.patch.yml'), `- ${JSON.stringify(row)}\n`)
}

onHosts('server-everything, for a model that reads text', { prepare: modelWith(['text']) }, (world) =>
  compare(world, 0),
)
onHosts('server-everything, for a model that sees', { prepare: modelWith(['text', 'image']) }, (world) =>
  compare(world, 2),
)

function compare(world, imageCount: number) {
  async function observe() {
    const session = await world.conversation()
    const { results } = await world.host.turn(
      session,
      [...SCRIPT, ...(world.version === OLD_HOST ? [] : RESOURCES)].join('\n'),
    )
    const { body, system } = world.model.of(session).at(-1)
    const images = JSON.stringify(body.messages).match(/\{"type":"image[^}]*\}/g) ?? []
    // The host's client puts the keys of a listed resource in an order of its own.
    const lists = results.splice(SCRIPT.length, 2).map((text) => JSON.parse(text.slice(text.indexOf('{'))))
    return { tools: body.tools, system: system.replaceAll(session, ''), results, lists, images }
  }

  test('gives the model the same tools, instructions, results and resources through either client', async () => {
    await world.call('mcp.save', { name: 'all', ...realServer('everything') })
    const ours = await observe()
    assert.equal(ours.images.length, imageCount)
    assert.equal(ours.results[0], 'Echo: 你好')
    assert.equal(ours.system.includes('### MCP server: all'), world.version !== OLD_HOST)
    await world.call('mcp.move', { name: 'all', to: 'home' })
    await untilStatus(world, 'all', 'running')
    assert.deepEqual(ours, await observe())
  })
}
