// An MCP server with one quirk at a time.
//
//   node quirky-server.mjs QUIRK [ARGUMENT]
import { existsSync, readFileSync } from 'node:fs'
import { createInterface } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'
import { fileURLToPath } from 'node:url'

const PLAIN = { type: 'object', properties: {} }
const tool = (name, more = {}) => ({ name, description: `Does ${name}.`, inputSchema: PLAIN, ...more })
const said = (text) => ({ content: [{ type: 'text', text }] })
const nested = (depth) => (depth === 0 ? PLAIN : { type: 'object', properties: { a: nested(depth - 1) } })
const withOdd = (more) => ({ tools: [tool('hello'), tool('odd', more)] })

const LISTS = {
  paged: (cursor = '0') => ({ tools: [tool(`page${cursor}`)], ...(cursor < 2 && { nextCursor: String(+cursor + 1) }) }),
  'empty-cursor': () => ({ tools: [tool('hello')], nextCursor: '' }),
  'null-cursor': () => ({ tools: [tool('hello')], nextCursor: null }),
  'stuck-cursor': () => ({ tools: [tool('hello')], nextCursor: 'same' }),
  'endless-cursor': () => ({ tools: [], nextCursor: crypto.randomUUID() }),
  'schema-empty': () => withOdd({ inputSchema: {} }),
  'schema-union': () => withOdd({ inputSchema: { anyOf: [PLAIN, PLAIN] } }),
  'schema-missing': () => withOdd({ inputSchema: undefined }),
  'schema-deep': () => withOdd({ inputSchema: nested(70) }),
  'required-null': () => withOdd({ inputSchema: { ...PLAIN, required: null } }),
  'description-null': () => withOdd({ description: null }),
  'half-emoji': () => withOdd({ description: 'Cut at 🌱'.slice(0, -1) }),
  twice: () => ({ tools: [tool('hello'), tool('odd'), tool('odd')] }),
  'long-instructions': () => ({ tools: [tool('hello')] }),
  modern: () => ({ tools: [tool('hello')] }),
  banner: () => ({ tools: [tool('hello')] }),
}

const USUAL = [
  tool('hello', { annotations: { readOnlyHint: true } }),
  tool('drop', {
    annotations: { destructiveHint: true },
    inputSchema: { type: 'object', properties: { table: { type: 'string' }, rows: { type: 'integer' } } },
  }),
  ...['grow', 'die', 'fail', 'hang', 'large', 'flood'].map((name) => tool(name)),
]

/** Gives a function that answers a request, or resolves to nothing where it never would. */
export function brain(quirk, send = () => {}) {
  const grown = []
  const calls = {
    die: () => (console.error(`no database at ${process.env.DB_PATH} for ${process.env.DB_KEY}`), process.exit(7)),
    fail: () => (console.error('the disk is full'), Promise.reject({ code: -32603, message: 'Internal error' })),
    hang: () => (console.error('hanging'), new Promise(() => {})),
    large: ({ bytes }) => said('x'.repeat(bytes)),
    async flood() {
      for (;;) await new Promise((done) => process.stdout.write('noise\n'.repeat(10_000), done))
    },
    grow() {
      grown.push(tool('sprout', { annotations: { readOnlyHint: true } }))
      send({ jsonrpc: '2.0', method: 'notifications/tools/list_changed' })
      return said('grown')
    },
  }
  const capabilities = { tools: { listChanged: true }, prompts: {} }
  const instructions = quirk === 'long-instructions' ? '长'.repeat(20_000) : undefined
  const serverInfo = { name: 'quirky', version: '1' }
  const methods = {
    [quirk === 'modern' ? 'server/discover' : 'initialize']: () =>
      quirk === 'modern'
        ? {
            supportedVersions: ['2026-07-28'],
            capabilities: { tools: {} },
            _meta: { 'io.modelcontextprotocol/serverInfo': serverInfo },
          }
        : { protocolVersion: '2025-06-18', capabilities, serverInfo, instructions },
    'tools/list': (params) => LISTS[quirk]?.(params?.cursor || undefined) ?? { tools: [...USUAL, ...grown] },
    'tools/call': ({ name, arguments: args }) => calls[name]?.(args) ?? said(`${name} ${JSON.stringify(args)}`),
    'prompts/list': () => ({
      prompts: [{ name: 'greet' }, { name: 'review', arguments: [{ name: 'file', required: true }] }],
    }),
    'prompts/get': ({ name, arguments: args }) => ({
      messages: [{ role: 'user', content: { type: 'text', text: `Please ${name} ${args?.file ?? 'me'}.` } }],
    }),
  }
  const stamp = quirk === 'modern' ? { resultType: 'complete', ttlMs: 0, cacheScope: 'private' } : {}
  return async ({ id, method, params }) => {
    try {
      if (!methods[method]) throw { code: -32601, message: 'No such method' }
      return { jsonrpc: '2.0', id, result: { ...(await methods[method](params)), ...stamp } }
    } catch (error) {
      return { jsonrpc: '2.0', id, error }
    }
  }
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const [quirk, argument] = process.argv.slice(2)
  const send = (message) => console.log(JSON.stringify(message))
  if (quirk === 'banner') process.stdout.write(Buffer.from('f09f8cb10a7b226c6576656c223a33307d0ab7fecef10d0a', 'hex'))
  if (quirk === 'download') console.error('Downloading 1 of 90')
  while (quirk === 'download' && !existsSync(argument)) await sleep(50)
  if (quirk === 'from-file') LISTS[quirk] = () => JSON.parse(readFileSync(argument, 'utf8'))
  const answer = brain(quirk, send)
  const lines = createInterface({ input: process.stdin }).on('close', () => process.exit())
  lines.on('line', async (line) => {
    const message = JSON.parse(line)
    if (message.method === 'notifications/cancelled') console.error('cancelled')
    if (message.id !== undefined && message.method) send(await answer(message))
  })
}
