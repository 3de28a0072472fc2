// A small MCP server with awkward tool names, instructions and a resource.
//
//   node odd-server.mjs LABEL [FILE]    It refuses to start while FILE exists.
//
// With the label `stubborn` it goes on for two minutes after its input is closed.
import { existsSync } from 'node:fs'
import { createInterface } from 'node:readline'

const [label, obstacle] = process.argv.slice(2)
if (obstacle && existsSync(obstacle)) {
  console.error(`cannot start with key ${process.env.ODD_KEY}`)
  process.exit(7)
}

const names = ['pid', 'b__c', 'reports.export-a-name-so-long-that-the-host-has-to-cut-and-hash-it']
const results = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {}, resources: {} },
    serverInfo: { name: 'odd', version: '1' },
    instructions: `INSTRUCTIONS-OF-${label}`,
  }),
  'tools/list': () => ({
    tools:
      label === 'toolless' ? [] : names.map((name) => ({ name, description: name, inputSchema: { type: 'object' } })),
  }),
  'tools/call': () => ({ content: [{ type: 'text', text: `${process.pid} ${label}` }] }),
  'resources/read': ({ uri }) => ({ contents: [{ uri, text: `RESOURCE-OF-${label}` }] }),
}

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line)
  const answer = results[method] ? { result: results[method](params) } : { error: { code: -32601, message: method } }
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, ...answer }))
}
if (label === 'stubborn') setTimeout(() => {}, 120_000)
