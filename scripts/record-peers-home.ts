// Uses the two predecessors that npm has in a real host, and keeps the files that they wrote as a migration fixture.
// Run it after `npm test` has installed the hosts:  .hosts/tools/node_modules/.bin/node scripts/record-peers-home.ts
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { OLD_HOST } from '../tests/support/site.ts'
import { World } from '../tests/support/world.ts'
import { root } from './lib/run.mjs'

const PEERS = ['@xxxyz/dsh-mcp-manager@2.2.7', '@super_camel/dsh-skill-panel@0.2.0']
const KEPT = [
  '.skill-pool',
  'skills',
  'cordis.patch.yml',
  'profiles/web/cordis.patch.yml',
  'profiles/web/dsh-skill-manager.json',
]
const FIXTURE = join(root, 'crates/core/fixtures/predecessors/peers-home')

const world = await new World(OLD_HOST).create({ bare: true })
const { site } = world

async function post(path: string, body: object): Promise<void> {
  const headers = { ...world.host.headers, 'x-dsh-plugin': 'dsh-mcp-manager' }
  const response = await fetch(world.host.origin + path, { method: 'POST', headers, body: JSON.stringify(body) })
  const reply = await response.text()
  if (!response.ok || /"ok":false/.test(reply)) throw new Error(`${path} ${JSON.stringify(body)}: ${reply}`)
  // The host drops a patch write that follows another too closely.
  await sleep(500)
}
const manager = (op: string, args: object) => post('/dsh-mcp-manager/api', { op, args })
const panel = (method: string, args: object) => post(`/skill-panel/${method}`, args)

function writeSkill(folder: string, name: string): void {
  site.write(
    `${folder}/${name}/SKILL.md`,
    `---\nname: ${name}\ndescription: The ${name} skill.\n---\n\nFollow ${name}.\n`,
  )
}

async function workWithPeers(): Promise<void> {
  const sessionId = await world.host.create(site.workspace)
  for (const [serverName, level] of [
    ['atlas', 'project'],
    ['ledger', 'project'],
    ['almanac', 'global'],
  ]) {
    const command = `fixture-${serverName}-mcp`
    await manager('mcpm-add', {
      serverName,
      level,
      transport: 'stdio',
      command,
      args: '--safe',
      env: 'KEY=fixture-not-a-secret',
    })
  }
  await manager('mcpm-set-enabled', { id: 'mcp-almanac', level: 'global', enabled: false })
  await manager('skill-toggle', { name: 'spell-check', enabled: false })
  await panel('mcpSelect', { sessionId, name: 'ledger' })
  await panel('mcpUpsert', { server: { name: 'radio', transport: 'streamable-http', url: 'http://127.0.0.1:9/radio' } })
  await panel('globalDeactivate', { sessionId, name: 'sql-tuning' })
  await panel('setTags', { sessionId, name: 'sql-tuning', tags: ['database', 'perf'] })
  await panel('introduce', { sessionId, name: 'sql-tuning' })
}

function keepFiles(): void {
  rmSync(FIXTURE, { recursive: true, force: true })
  for (const path of KEPT) cpSync(join(site.dshHome, path), join(FIXTURE, path), { recursive: true })
  for (const entry of readdirSync(FIXTURE, { recursive: true, withFileTypes: true }).filter((each) => each.isFile())) {
    const path = join(entry.parentPath, entry.name)
    writeFileSync(path, readFileSync(path, 'utf8').replaceAll(site.root, '/home/example'))
  }
}

try {
  const { npm_config_registry, NODE_EXTRA_CA_CERTS } = process.env
  Object.assign(site.env, { npm_config_registry, pnpm_config_registry: npm_config_registry, NODE_EXTRA_CA_CERTS })
  for (const peer of PEERS) await site.install(peer)
  for (const name of ['plain-english', 'sql-tuning']) writeSkill('dsh/skills', name)
  // dsh-mcp-manager switches only the skills of a machine-wide provider.
  writeSkill('home/.agents/skills', 'spell-check')
  const config = {
    providerName: 'extra',
    includeDefaultRoots: false,
    customSkillDirs: [join(site.home, '.agents/skills')],
  }
  const row = { insert: [{ id: 'extra-skills', name: '@deepseek-ai/dsh-skill-filesystem', config }] }
  site.write(
    'offline.patch.yml',
    `${readFileSync(join(site.root, 'offline.patch.yml'), 'utf8')}- ${JSON.stringify(row)}\n`,
  )
  await world.boot()
  await workWithPeers()
  await world.stop()
  keepFiles()
} finally {
  await world.destroy()
}
