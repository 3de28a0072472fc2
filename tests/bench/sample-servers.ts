// Eight real MCP servers from npm. All are listed; only the three that need no outside service are ever called.
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { installPinned } from '../../scripts/lib/hosts.mjs'
import { root, run } from '../../scripts/lib/run.mjs'
import { realServer, type Site } from '../support/site.ts'

type Definition = ReturnType<typeof realServer> & { env?: Record<string, string> }

export const OFFLINE = ['filesystem', 'memory', 'everything']

export function installSampleServers(): void {
  installPinned('mcp-servers', 'package-lock.json', (cwd) =>
    run('npm', ['ci', '--ignore-scripts', '--loglevel=error'], { cwd }),
  )
}

export function sampleServers(site: Site): Record<string, Definition> {
  const pinned = (script: string, env: Record<string, string> = {}): Definition => {
    const args = [join(root, '.hosts', 'mcp-servers', 'node_modules', script)]
    return { transport: 'stdio', command: process.execPath, args, env }
  }
  return {
    filesystem: realServer('filesystem', site.workspace),
    memory: { ...realServer('memory'), env: { MEMORY_FILE_PATH: join(site.root, 'graph.jsonl') } },
    everything: realServer('everything'),
    github: pinned('@modelcontextprotocol/server-github/dist/index.js'),
    slack: pinned('@modelcontextprotocol/server-slack/dist/index.js', { SLACK_BOT_TOKEN: 'x', SLACK_TEAM_ID: 'x' }),
    amap: pinned('@amap/amap-maps-mcp-server/build/index.js', { AMAP_MAPS_API_KEY: 'x' }),
    chart: pinned('@antv/mcp-server-chart/build/index.js'),
    playwright: pinned('@playwright/mcp/cli.js'),
  }
}

/** Lays out what a call of an offline tool needs, and returns its arguments. Any other tool has none. */
export function prepareCall(site: Site, id: string): object | undefined {
  const [server = '', tool = ''] = id.split('/')
  if (!OFFLINE.includes(server)) return undefined
  const folder = join(site.workspace, crypto.randomUUID())
  mkdirSync(folder)
  const [path, other] = [site.write(join(folder, 'a.txt'), 'one\n'), join(folder, 'b')]
  const entities = ['Alice', 'Acme'].map((name) => ({ name, entityType: 'sample', observations: ['old'] }))
  const relations = [{ from: 'Alice', to: 'Acme', relationType: 'works at' }]
  site.write('graph.jsonl', entities.map((entity) => JSON.stringify({ type: 'entity', ...entity })).join('\n'))
  const byTool: Record<string, object> = {
    read_text_file: { path },
    read_media_file: { path: site.write(join(folder, 'a.bin'), 'bytes') },
    read_multiple_files: { paths: [path, path] },
    write_file: { path, content: 'two' },
    edit_file: { path, edits: [{ oldText: 'one', newText: 'two' }] },
    create_directory: { path: other },
    list_directory: { path: folder },
    list_directory_with_sizes: { path: folder },
    directory_tree: { path: folder },
    move_file: { source: path, destination: other },
    search_files: { path: folder, pattern: '*.txt' },
    get_file_info: { path },
    create_entities: { entities },
    create_relations: { relations },
    add_observations: { observations: [{ entityName: 'Alice', contents: ['new'] }] },
    delete_entities: { entityNames: ['Alice'] },
    delete_observations: { deletions: [{ entityName: 'Alice', observations: ['old'] }] },
    delete_relations: { relations },
    search_nodes: { query: 'Acme' },
    open_nodes: { names: ['Acme'] },
    echo: { message: 'hello' },
    'get-annotated-message': { messageType: 'success' },
    'get-structured-content': { location: 'Chicago' },
    'get-sum': { a: 1, b: 2 },
    // Without `data` it would download a sample.
    'gzip-file-as-resource': { name: 'a.gz', data: 'data:text/plain;base64,b25l' },
    'trigger-long-running-operation': { duration: 0.1, steps: 1 },
  }
  return byTool[tool] ?? {}
}
