// A server's definition as the editor holds it, and back.
import type { ServerDefinition } from '../../../index.d.ts'
import type { Entry } from './fields.tsx'

export const BLANK: ServerDefinition = {
  transport: 'stdio',
  command: '',
  args: [],
  cwd: '',
  env: {},
  envFile: '',
  url: '',
  headers: {},
  oauth: false,
  toolCallTimeoutMs: null,
  failOnStartupError: false,
  maxInstructionBytes: null,
  reconnect: {},
}

export type Fields = Omit<ServerDefinition, 'args' | 'env' | 'headers'> & Record<'args' | 'env' | 'headers', Entry[]>

export function toFields(definition: ServerDefinition): Fields {
  const marks = definition.isSecret ?? {}
  const named = (map: object, place: string): Entry[] =>
    Object.entries(map).map(([name, value]: [string, string]) => ({ name, value, isSecret: marks[`${place}.${name}`] }))
  const args = definition.args.map((value, index) => ({ name: '', value, isSecret: marks[`arg.${index}`] }))
  return { ...definition, args, env: named(definition.env, 'env'), headers: named(definition.headers, 'header') }
}

const filled = (entries: Entry[]): Entry[] => entries.filter(({ name, value }) => name + value !== '')

/** A row that was added and left blank is no argument, but an empty one that was there `before` is. */
export function toDefinition(fields: Fields, before: Fields): ServerDefinition {
  const args = before.args.some(({ value }) => value === '') ? fields.args : filled(fields.args)
  const [env, headers] = [filled(fields.env), filled(fields.headers)]
  const marks = [
    ...args.map(({ isSecret }, index) => [`arg.${index}`, isSecret]),
    ...env.map(({ name, isSecret }) => [`env.${name.trim()}`, isSecret]),
    ...headers.map(({ name, isSecret }) => [`header.${name.trim()}`, isSecret]),
  ].filter(([, isSecret]) => isSecret !== undefined)
  const asMap = (entries: Entry[]) => Object.fromEntries(entries.map(({ name, value }) => [name, value]))
  return {
    ...fields,
    args: args.map(({ value }) => value),
    env: asMap(env),
    headers: asMap(headers),
    isSecret: marks.length > 0 ? (Object.fromEntries(marks) as Record<string, boolean>) : null,
  }
}

export function hasUsableNames(entries: Entry[]): boolean {
  const names = filled(entries).map(({ name }) => name.trim())
  return !names.includes('') && new Set(names).size === names.length
}
