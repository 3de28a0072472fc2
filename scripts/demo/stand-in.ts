import type { ModelRequest } from '../../tests/support/model.ts'
import { ourMessages } from '../../tests/support/world.ts'

/** The offline stand-in's answer to anything: what a real model would have been given. */
export function describeRequest(request: ModelRequest): string {
  const names = (tools: string[]): string => tools.map((name) => `\`${name}\``).join(', ') || 'none'
  const isMcp = (name: string): boolean => name.startsWith('mcp__')
  const catalog = request.texts.findLast((text) => text.includes('<available_skills>')) ?? ''
  const latest = new Map(ourMessages(request).map((text) => [text.split('\n')[1], text]))
  return [
    'I am an **offline stand-in**, not a model. This is what the request gave me.',
    `**MCP tools:** ${names(request.tools.filter(isMcp))}`,
    `**Other tools:** ${names(request.tools.filter((name) => !isMcp(name)))}`,
    `**Skills:** ${names([...catalog.matchAll(/^- `?([\w-]+)/gm)].map((match) => match[1]!))}`,
    `**Context from Toolroom:**${latest.size === 0 ? ' none' : ''}`,
    ...[...latest.values()].map((text) => text.replace(/^/gm, '    ')),
  ].join('\n\n')
}
