// The host's own rows, as its loader and its log show them.
import { basename } from 'node:path'
import { fileURLToPath } from 'node:url'
import { stateOf } from './loader.ts'
import { CLIENT } from './mcp-client.ts'
import type { Context, Dispose } from './types.ts'

export interface RowFiber {
  state: number
  ctx?: Context
  entry?: LoadedRow
  runtime?: { name?: string }
  restart(): Promise<unknown>
}

export interface LoadedRow {
  options: { id: string; name: string; config?: Record<string, unknown> }
  disabled: boolean
  fiber?: RowFiber
  evaluate(expression: string): unknown
}

interface Internals {
  baseUrl?: string
  fiber: RowFiber
  loader: { entries(): Iterable<LoadedRow> }
  logger: { exporters: Map<unknown, object> }

  get(name: string): { name?: string } | undefined
  on(name: string, listener: (...args: never[]) => void, options: { global: true }): Dispose
}

const internals = (ctx: Context): Internals => ctx as unknown as Internals

export function loadedRows(ctx: Context): LoadedRow[] {
  return [...internals(ctx).loader.entries()]
}

export function profileName(ctx: Context): string | undefined {
  const { baseUrl } = internals(ctx)
  return internals(ctx).get('profileContext')?.name ?? (baseUrl && basename(fileURLToPath(baseUrl)))
}

/** The headless profile reads its patch files once. */
export function reloadsPatches(ctx: Context): boolean {
  return internals(ctx).get('hmr') !== undefined
}

/** A row's config with each `!!js` value worked out as the host would. */
export function evaluate(ctx: Context, value: unknown): unknown {
  if (typeof value !== 'object' || value === null) return value
  if (Array.isArray(value)) return value.map((item) => evaluate(ctx, item))
  if ('__jsExpr' in value) return internals(ctx).fiber.entry?.evaluate(String(value['__jsExpr']))
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, evaluate(ctx, item)]))
}

/** Calls back when a server's row may have come, gone or changed, with the row if its client has just begun to start. */
export function onRowChange(ctx: Context, listener: (starting?: LoadedRow) => void): void {
  function onStatus(fiber: RowFiber): void {
    if (fiber.entry?.options.name !== CLIENT) return
    listener(fiber.runtime?.name === 'mcp-client' && stateOf(fiber) === 'starting' ? fiber.entry : undefined)
  }
  internals(ctx).on('internal/status', onStatus, { global: true })
  for (const event of ['loader/entry-init', 'loader/partial-dispose', 'app-boot/config-reload']) {
    internals(ctx).on(event, () => listener(), { global: true })
  }
}

/** Only the older host says so. The newer one leaves the row failed. */
export function onPatchRejected(ctx: Context, listener: () => void): Dispose {
  return internals(ctx).on('hmr/config-update-failed', listener, { global: true })
}

/** Hears the first argument of every log call. `logger.exporter` would remove somebody else's listener at unload. */
export function onLog(ctx: Context, listener: (line: unknown) => void): void {
  const { exporters } = internals(ctx).logger
  ctx.effect(() => {
    exporters.set(listener, { levels: { default: 2 }, export: ({ args }: { args: unknown[] }) => listener(args[0]) })
    return () => exporters.delete(listener)
  })
}
