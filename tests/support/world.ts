// What a test works in: a real host with the packed plugin, in a throwaway home, talking to the scripted model.
import { appendFileSync, cpSync, mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { after, afterEach, before, describe } from 'node:test'
import { pathToFileURL } from 'node:url'
import type { Args, OpName, Reply, Value } from '../../index.d.ts'
import { root } from '../../scripts/lib/run.mjs'
import { type Client, connect } from './client.ts'
import { type Model, type ModelRequest, startModel } from './model.ts'
import { type HostProcess, type HostVersion, NEW_HOST, OLD_HOST, Site } from './site.ts'

export function templateDir(version: HostVersion): string {
  return join(root, '.work', version)
}

/** The packed plugin under test. */
export function tarball(): string {
  const dir = join(root, '.work', 'pack')
  return join(dir, readdirSync(dir)[0]!)
}

export class World {
  readonly version: HostVersion
  model!: Model
  site!: Site
  process!: HostProcess
  host!: Client

  constructor(version: HostVersion) {
    this.version = version
  }

  /** Lays out the home, with the plugin installed unless `bare`. Nothing runs until `boot`. */
  async create({ bare = false } = {}): Promise<this> {
    const dir = realpathSync(mkdtempSync(join(tmpdir(), 'toolroom-')))
    if (!bare) cpSync(templateDir(this.version), dir, { recursive: true, verbatimSymlinks: true })
    this.model = await startModel()
    this.site = new Site(this.version, dir, this.model.url)
    return this
  }

  /** Loads a plugin of `tests/e2e/fixtures` after Toolroom, from the next boot on. */
  addFixture(name: string, config: object = {}): void {
    // Left where it is, the host would take it for a second copy of this package.
    const dir = join(this.site.root, 'fixtures')
    cpSync(join(root, 'tests/e2e/fixtures'), dir, { recursive: true })
    const row = { id: name, name: pathToFileURL(join(dir, `${name}.mjs`)).href, config }
    appendFileSync(join(this.site.root, 'offline.patch.yml'), `- ${JSON.stringify({ insert: [row] })}\n`)
  }

  async boot(): Promise<void> {
    this.process = await this.site.boot()
    this.host = await connect(this.process.url)
  }

  async stop(): Promise<void> {
    this.host?.close()
    await this.process?.stop()
  }

  async restart(whileStopped?: () => unknown): Promise<void> {
    await this.stop()
    await whileStopped?.()
    await this.boot()
  }

  async destroy(): Promise<void> {
    await this.stop()
    this.model.close()
    rmSync(this.site.root, { recursive: true, force: true, maxRetries: 5 })
  }

  /** Calls an operation over HTTP, and returns the whole reply. */
  async reply<Op extends OpName>(op: Op, args?: Args<Op>, extraHeaders = {}): Promise<Reply<Value<Op>>> {
    const headers = { ...this.host.headers, 'x-dsh-plugin': 'dsh-toolroom', ...extraHeaders }
    const body = JSON.stringify({ op, args })
    return (await fetch(`${this.host.origin}/dsh-toolroom/api`, { method: 'POST', headers, body })).json()
  }

  /** Calls an operation that must succeed. */
  async call<Op extends OpName>(op: Op, args?: Args<Op>): Promise<Value<Op>> {
    const reply = await this.reply(op, args)
    if (!reply.ok) throw new Error(`${op}: ${reply.error.code}: ${reply.error.message}`)
    return reply.value
  }

  /** Starts a conversation in the workspace and, if named, puts it in a scene. */
  async conversation(scene?: string): Promise<string> {
    const session = await this.host.create(this.site.workspace)
    if (scene) await this.call('scene.enter', { name: scene, layer: { session } })
    return session
  }

  async fork(sessionId: string): Promise<string> {
    const request = { sessionId }
    const [method, payload] =
      this.version === OLD_HOST ? ['session.fork', request] : ['session/fork', { args: { request } }]
    return (await this.host.rpc<{ sessionId: string }>(method, payload)).sessionId
  }

  /** Takes a turn that must complete, and returns the last request that the model got in it. */
  async say(session: string, text = 'SAY ok'): Promise<ModelRequest> {
    const { reason, events } = await this.host.turn(session, text)
    if (reason !== 'completed') throw new Error(`the turn ended as ${JSON.stringify(events.at(-1))}`)
    return this.model.of(session).at(-1)!
  }
}

/** The newer host, under the rules of the releases that follow it. Those cannot be installed for tests. */
export const LATER_HOST = 'later'
export const EVERY_HOST: (HostVersion | typeof LATER_HOST)[] = [OLD_HOST, NEW_HOST, LATER_HOST]

interface SuiteOptions {
  hosts?: typeof EVERY_HOST
  /** Runs before the first boot. */
  prepare?(world: World): unknown
}

/** One suite per host, whose tests share one booted world. `TOOLROOM_HOST=0.1`, `0.2` or `later` runs just one's. */
export function onHosts(title: string, options: SuiteOptions, define: (world: World) => void): void {
  for (const version of options.hosts ?? [OLD_HOST, NEW_HOST]) {
    if (!version.startsWith(process.env.TOOLROOM_HOST ?? '')) continue
    void describe(`${title} (DSH ${version})`, () => {
      const world = new World(version === LATER_HOST ? NEW_HOST : version)
      before(async () => {
        await world.create()
        if (version === LATER_HOST) world.addFixture('later-rules')
        await options.prepare?.(world)
        await world.boot()
      })
      afterEach((t) => {
        if ('passed' in t && !t.passed)
          console.error(`Host log:\n${world.process?.log().split('dsh web:').at(-1)?.slice(-2000)}`)
      })
      after(() => world.destroy())
      define(world)
    })
  }
}

/** The messages that Toolroom added to a request, oldest first, optionally of one domain. */
export function ourMessages({ texts }: ModelRequest, domain = ''): string[] {
  return texts.filter((text) => text.startsWith(`<system-reminder>\n[toolroom:${domain}`))
}

/** The MCP servers whose tools a request offers. */
export function serversOf({ tools }: ModelRequest): string[] {
  return [...new Set(tools.flatMap((name) => /^mcp__(.+?)__/.exec(name)?.[1] ?? []))].sort()
}

/** A line of the model's script. */
export function toolCall(name: string, args: object = {}): string {
  return `CALL ${name} ${JSON.stringify(args)}`
}

/** The memories that hold in full once a request's messages of one domain have been read in order. */
export function memoriesOf(request: ModelRequest, domain = 'memory'): string[] {
  const held = new Set<string>()
  for (const text of ourMessages(request, domain)) {
    const listed = (lead: string): string[] => new RegExp(`^${lead}: (.+)$`, 'm').exec(text)?.[1]?.split(', ') ?? []
    if (!text.includes('] An update.')) held.clear()
    for (const id of listed('These no longer apply')) held.delete(id)
    for (const id of listed('These apply again, as they were last given')) held.add(id)
    for (const [, id] of text.matchAll(/^## (.+)$/gm)) held.add(id!)
  }
  return [...held]
}
