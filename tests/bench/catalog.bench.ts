// How long an offline search takes once 20,000 entries of a registry are cached, through the host's HTTP route.
import assert from 'node:assert/strict'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { NEW_HOST } from '../support/site.ts'
import { World } from '../support/world.ts'
import { report, scaled, timed } from './support.ts'

const [BATCHES, PER_BATCH] = [20, 1000]
const TOPICS = ['postgres', 'calendar', 'browser', 'weather', 'tickets', '地图', 'payments', 'search', 'mail', 'files']

const registry = createServer((req, res) => {
  const batch = new URL(req.url!, 'http://registry').searchParams.get('search')
  const servers = Array.from({ length: PER_BATCH }, (_, n) => {
    const name = `${batch}-${n}`
    const description = `Connects an agent to ${TOPICS[n % 10]} and ${TOPICS[n % 7]}, with tools to read and change them.`
    const packages = [{ registryType: 'npm', identifier: name, version: '1.0.0', transport: { type: 'stdio' } }]
    return { server: { name: `org.example/${name}`, description, version: '1.0.0', packages } }
  })
  res.end(JSON.stringify({ servers, metadata: {} }))
})
await once(registry.listen(0, '127.0.0.1'), 'listening')
const world = await new World(NEW_HOST).create()
try {
  await world.boot()
  const url = `http://127.0.0.1:${registry.address().port}`
  await world.call('catalogSource.add', { url, format: 'mcp-registry' })
  for (let batch = 0; batch < BATCHES; batch++) {
    const { items } = await world.call('catalog.search', { query: `batch${batch}`, sources: [url] })
    assert.ok(items.length > 0)
  }
  for (const query of ['postgres', '地图', 'weather mail', 'nothing-has-this']) {
    const value = await timed(scaled(21), () => world.call('catalog.search', { query, offline: true }))
    report({ what: `Searching 20,000 cached entries for "${query}"`, value, unit: 'ms', atMost: 20 })
  }
} finally {
  registry.close()
  await world.destroy()
}
