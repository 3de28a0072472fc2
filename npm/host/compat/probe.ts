// Looks at the live host for the features that Toolroom uses. The core says what each one means.
import { readFileSync, realpathSync } from 'node:fs'
import { join } from 'node:path'
import { canGateSteps } from './step.ts'
import type { Context } from './types.ts'

/** A service, or one of its methods. */
const MEMBERS = [
  'approval',
  'commands',
  'connection',
  'loader.entries',
  'mcpResources',
  'pluginManager',
  'sessionPersistence.locate',
  'skills.registerProvider',
  'subagents.start',
  'subagents.startActivation',

  'workspaceRegistry.setState',
  'workspaceRegistry.unarchiveSession',
]

export function probeHost(ctx: Context): { version?: string; node: string; features: string[] } {
  const service = (name: string) => ctx.get(name as never) as Record<string, unknown> | undefined
  const has = (member: string): boolean => {
    const [name, method] = member.split('.') as [string, string?]
    return method ? typeof service(name)?.[method] === 'function' : service(name) !== undefined
  }
  const features = MEMBERS.filter(has)
  if (has('connection.admit') || has('connection.requestRejection')) features.push('connection.login')
  if (has('tools.restrict') && (has('tools.schemas') || has('tools.getAll'))) features.push('tools.list')
  if (ctx.agents.list().every(canGateSteps)) features.push('agent.preStep')
  return { version: versionAt(service('profileContext')?.installAnchor), node: process.versions.node, features }
}

/** 0.2 names its own package.json. 0.1 is started from `lib/bin.js` in its package. */
function versionAt(manifest: unknown): string | undefined {
  try {
    const path = typeof manifest === 'string' ? manifest : join(realpathSync(process.argv[1]!), '../../package.json')
    return (JSON.parse(readFileSync(path, 'utf8')) as { version?: string }).version
  } catch {
    return undefined
  }
}
