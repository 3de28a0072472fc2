// Estimated tokens beside DeepSeek's tokenizer, on texts that the estimate was not fitted to.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { root } from '../../scripts/lib/run.mjs'
import { realServer } from '../support/site.ts'
import { countTokens } from '../support/tokenizer.ts'
import { onHosts } from '../support/world.ts'

const isClose = (estimate, text) =>
  assert.ok(Math.abs(estimate / countTokens(text) - 1) <= 0.1, `${estimate} for ${countTokens(text)}`)

onHosts('estimates are within 10%', {}, (world) => {
  for (const server of ['filesystem', 'memory', 'everything']) {
    test(`for the schemas of ${server}`, async () => {
      await world.call('mcp.save', {
        name: server,
        ...realServer(server, ...(server === 'filesystem' ? [world.site.workspace] : [])),
      })
      const session = await world.conversation()
      const { body, tools } = await world.say(session)
      const schemas = body.tools.filter((_, at) => tools[at].startsWith('mcp__')).map((tool) => JSON.stringify(tool))
      const { parts } = await world.call('context.get', { layer: { session } })
      isClose(parts.find(({ part }) => part === 'mcp').tokens, schemas.join(''))
      await world.call('mcp.remove', { name: server })
    })
  }

  const read = (path) => readFileSync(join(root, path), 'utf8')
  const chinese = read('npm/client/moving/strings.ts')
    .match(/(?<=')[^'\n]*\p{Script=Han}{8}[^'\n]*(?=')/gu)
    .join('')
  for (const [name, body] of Object.entries({
    English: read('docs/security.md'),
    Chinese: chinese,
    both: read('README.zh.md'),
  })) {
    test(`for ${name}`, async () => {
      await world.call('memory.save', { scene: 'global', name, body })
      isClose(
        (await world.call('context.costs', { kind: 'memory' }))[`global/${name}`].tokens,
        `## global/${name}\n${body}`,
      )
    })
  }
})
