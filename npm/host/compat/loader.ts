// Reads the host's plugin loader.
import { resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { PluginLoader, PluginState } from '../../../index.d.ts'
import type { Context } from './types.ts'

type Needs = string[] | Record<string, unknown>

interface Entry {
  id: string
  disabled: boolean
  options: { id: string; name: string; group?: boolean; inject?: Needs }
  fiber?: { state: number; inject: object }
}

interface Owner {
  entry?: Entry
}

interface Internals {
  baseUrl: string
  loader: { entries(): Iterable<Entry> }
  reflect: { store: Record<symbol, { name: string; fiber?: Owner; ctx?: { fiber: Owner } }> }
}

/** By the number that Cordis gives a fiber's state. */
const STATES: PluginState[] = ['waiting', 'starting', 'running', 'failed']

export function stateOf(fiber?: { state: number }): PluginState | undefined {
  return STATES[fiber?.state ?? -1]
}

export function profileDir(ctx: Context): string {
  return resolve(fileURLToPath((ctx as unknown as Internals).baseUrl))
}

/** What stands for `dsh` on a host that Node runs, which every host without a plugin manager is. */
export function launcher(): string[] {
  return [process.execPath, process.argv[1] ?? '']
}

export function entriesOf(ctx: Context): Entry[] {
  return [...(ctx as unknown as Internals).loader.entries()].filter(({ options }) => !options.group)
}

export function describeLoader(ctx: Context): PluginLoader {
  const { store } = (ctx as unknown as Internals).reflect
  const services = Object.getOwnPropertySymbols(store).map((key) => store[key]!)
  const entries = entriesOf(ctx).map(({ id, disabled, options, fiber }) => ({
    id: options.id,
    package: options.name,
    state: disabled ? ('off' as const) : (stateOf(fiber) ?? 'failed'),
    provides: services
      .filter((service) => (service.fiber ?? service.ctx?.fiber)?.entry?.id === id)
      .map(({ name }) => name),
    needs: disabled ? [] : Object.keys(fiber?.inject ?? {}),
  }))
  const hasManager = ctx.get('pluginManager') !== undefined
  return { profileDir: profileDir(ctx), hasManager, launcher: launcher(), entries }
}

/** The services that a plugin would wait for if it were switched on. It rejects if its module does not load. */
export async function lackingServices(ctx: Context, id: string): Promise<string[]> {
  const { options } = entriesOf(ctx).find((entry) => entry.options.id === id)!
  const module = await ctx.loader.import<{ inject?: Needs; default?: { inject?: Needs } }>(options.name)
  const declared = [(module.default ?? module).inject ?? [], options.inject ?? []]
  const needs = declared.flatMap((names) => (Array.isArray(names) ? names : Object.keys(names)))
  return needs.filter((name) => ctx.get(name as never) === undefined)
}
