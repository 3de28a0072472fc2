// The large home: 200 servers with 5,000 tools, 3,000 skills in four sources, 5,000 memories, 300 subagents, 200
// scenes, and 3,000 conversations that each have a layer.
import { utimesSync } from 'node:fs'
import { join } from 'node:path'
import { OLD_HOST } from '../../support/site.ts'
import { World } from '../../support/world.ts'
import { LATIN, writeConversations } from '../sessions/corpus.ts'
import { addClock, scaled } from '../support.ts'

export const SERVER = {
  transport: 'stdio' as const,
  command: process.execPath,
  args: [join(import.meta.dirname, '../fixtures/many-tools-server.mjs'), '25'],
}

export function range(count: number): number[] {
  return Array.from({ length: count }, (_, n) => n)
}

export function words(seed: number, count: number): string {
  return range(count)
    .map((n) => LATIN[(seed * 7919 + n * n * 31) % (n % 3 === 0 ? 200 : 5000)])
    .join(' ')
}

export function skillText(name: string, seed: number): string {
  return `---\nname: ${name}\ndescription: ${words(seed, 24)}\n---\n${words(seed + 1, 400)}\n`
}

export class Home {
  readonly world = new World(OLD_HOST)
  readonly #part: number
  /** A live conversation that has had a turn. */
  session = ''

  /** `part` is 1 for the large home, and 0.1 for a tenth of it. */
  constructor(part: number) {
    this.#part = part
  }

  /** How many there are here of what the large home has `large` of. */
  count(large: number): number {
    return Math.max(4, scaled(large * this.#part))
  }

  path(relative: string): string {
    return join(this.world.site.root, relative)
  }

  /** A file that is old enough for its time to be trusted, as most of a real home is. */
  write(relative: string, text: string): string {
    const [path, yesterday] = [this.world.site.write(relative, text), new Date(Date.now() - 86_400_000)]
    utimesSync(path, yesterday, yesterday)
    return path
  }

  async start(): Promise<this> {
    const { world } = this
    await world.create()
    addClock(world, 'stall-meter')
    addClock(world, 'core-clock', {
      addon: join(world.site.packageDir(), `dist/toolroom.${process.platform}-${process.arch}.node`),
    })
    this.#writeFiles()
    await world.boot()
    for (const { url } of (await world.call('catalogSource.list')).items)
      await world.call('catalogSource.switch', { url, on: false })
    await world.call('skillSource.add', { path: this.path('team-skills') })
    await this.#addRecords()
    this.session = await world.conversation()
    await world.say(this.session)
    await world.call('search', { query: LATIN[9]! })
    return this
  }

  #writeFiles(): void {
    const sources = ['dsh/toolroom/skills', 'dsh/skills', 'home/.agents/skills', 'team-skills']
    for (const n of range(this.count(3000)))
      this.write(`${sources[n % 4]}/skill-${n}/SKILL.md`, skillText(`skill-${n}`, n))
    for (const n of range(this.count(5000))) {
      const scene = n % 50 === 0 ? 'global' : `scene-${n % this.count(200)}`
      this.write(
        `dsh/toolroom/memories/${scene}/note-${n}.md`,
        `---\ndescription: ${words(n, 8)}\n---\n${words(n, 60)}`,
      )
    }
    for (const n of range(this.count(300)))
      this.write(`dsh/toolroom/subagents/persona-${n}.md`, `---\ndescription: ${words(n, 16)}\n---\n${words(n, 200)}`)
    writeConversations(this.count(3000), join(this.world.site.dshHome, 'sessions'), this.path('texts'))
  }

  async #addRecords(): Promise<void> {
    const { world } = this
    const [servers, scenes, skills] = [this.count(200), this.count(200), this.count(3000)]
    for (const n of range(servers)) {
      await world.call('mcp.save', { name: `server-${n}`, ...SERVER })
      await world.call('mcp.test', { name: `server-${n}` })
    }
    for (const n of range(scenes)) {
      const picked = (kind: string, count: number, of: number): string[] => [
        ...new Set(range(count).map((step) => `${kind}-${(n * count + step) % of}`)),
      ]
      const ticks = { mcp: picked('server', 3, servers), skills: picked('skill', 20, skills) }
      await world.call('scene.save', { name: `scene-${n}`, description: words(n, 10), ...ticks })
    }
    for (const n of range(this.count(3000))) {
      const layer = { session: `session-${n}` }
      if (n % 2 === 0) await world.call('scene.enter', { name: `scene-${(n / 2) % scenes}`, layer })
      else await world.call('switch.set', { layer, kind: 'skill', ids: [`skill-${n % skills}`], state: 'off' })
    }
  }
}
