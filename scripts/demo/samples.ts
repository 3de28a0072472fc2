// Two scenes to try, each with a real MCP server, a skill, a persona, a prompt preset and a memory.
import { join } from 'node:path'
import type { Args, OpName } from '../../index.d.ts'
import { connect } from '../../tests/support/client.ts'
import { realServer, type Site } from '../../tests/support/site.ts'

export async function addSamples(site: Site, hostUrl: string): Promise<void> {
  const host = await connect(hostUrl)
  await host.rpc('workspace.create', { path: site.workspace })
  host.close()
  site.write('workspace/hello.txt', 'Hello from the demo workspace.\n')

  async function call<Op extends OpName>(op: Op, args: Args<Op>): Promise<void> {
    const { code, stdout, stderr } = await site.toolroom('call', op, JSON.stringify(args))
    if (code !== 0) throw new Error(`${op}: ${stdout}${stderr}`)
  }

  const scenes = [
    {
      name: 'coding',
      server: { name: 'files', ...realServer('filesystem', site.workspace) },
      skill: { name: 'review-diff', description: 'Review a change for bugs before it is merged.' },
      persona: { name: 'reviewer', description: 'Finds bugs in a change', body: 'List each bug with its line.' },
      preset: 'Make the smallest change that works, and test it.',
      memory: { name: 'stack', body: 'This project uses Rust and TypeScript.' },
    },
    {
      name: 'writing',
      server: { name: 'notes', ...realServer('memory'), env: { MEMORY_FILE_PATH: join(site.root, 'notes.jsonl') } },
      skill: { name: 'plain-words', description: 'Rewrite a passage in short, plain sentences.' },
      persona: { name: 'proofreader', description: 'Finds typos', body: 'List each typo with its fix.' },
      preset: 'Write for a reader who is new to the subject.',
      memory: { name: 'voice', body: 'Use British spelling.' },
    },
  ]
  for (const { name, server, skill, persona, preset, memory } of scenes) {
    const frontmatter = `---\nname: ${skill.name}\ndescription: ${skill.description}\n---\n`
    site.write(`dsh/skills/${skill.name}/SKILL.md`, `${frontmatter}${skill.description}\n`)
    await call('mcp.save', server)
    await call('persona.save', persona)
    await call('preset.save', { name, body: preset })
    await call('scene.save', { name, mcp: [server.name], skills: [skill.name], personas: [persona.name], preset: name })
    await call('memory.save', { scene: name, ...memory })
  }
}
