// A Claude Code plugin with one of each part, whose server starts from a file inside it.
import { pathToFileURL } from 'node:url'
import { realServer, type Site } from './site.ts'

export function writeClaudePlugin(site: Site, folder: string): void {
  const server = { command: process.execPath, args: ['${CLAUDE_PLUGIN_ROOT}/server.mjs'] }
  const files = {
    '.claude-plugin/plugin.json': JSON.stringify({ name: 'harbour', version: '1.0.0' }),
    '.mcp.json': JSON.stringify({ mcpServers: { logbook: server } }),
    'server.mjs': `await import(${JSON.stringify(pathToFileURL(realServer('memory').args[0]!))})`,
    'skills/tides/SKILL.md': '---\nname: tides\ndescription: TIDE-TABLES\n---\nRead the tables.',
    'commands/berth.md': '---\ndescription: Finds a berth\n---\nFIND-A-BERTH for $ARGUMENTS.',
    'agents/pilot.md': '---\nname: pilot\ndescription: Steers\n---\nROLE-PILOT',
  }
  for (const [path, text] of Object.entries(files)) site.write(`${folder}/${path}`, text)
}
