// Skills on disk, and as the model and the host's `/` menu are shown them.
import type { ModelRequest } from './model.ts'
import { OLD_HOST, type Site } from './site.ts'
import type { World } from './world.ts'

/** Its body says which folder it is in. Returns the path of its file. */
export function writeSkill(site: Site, root: string, name: string, description = 'A sample.'): string {
  const text = `---\nname: ${name}\ndescription: ${description}\n---\nBODY-OF-${name} in ${root}\n`
  return site.write(`${root}/${name}/SKILL.md`, text)
}

/** The names in the last catalog of a request, which replaces the earlier ones. */
export function catalogOf({ texts }: ModelRequest): string[] {
  const catalog = texts.findLast((text) => text.includes('<available_skills>')) ?? ''
  return [...catalog.matchAll(/^- `([^`]+)`/gm)].map(([, name]) => name!)
}

export async function menuOf({ host, version }: World, sessionId: string): Promise<string[]> {
  const [method, payload] =
    version === OLD_HOST ? ['skill.list', { sessionId }] : ['skills/list', { args: { request: { sessionId } } }]
  const { skills } = await host.rpc<{ skills: { name: string }[] }>(method, payload)
  return skills.map(({ name }) => name)
}
