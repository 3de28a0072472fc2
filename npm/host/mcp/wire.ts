import type { MountKey } from '../../../index.d.ts'
import { evaluate } from '../compat/mcp-rows.ts'
import type { Context } from '../compat/types.ts'
import type { Wiring } from '../wiring.ts'
import { confirmLoad, type PatchChange } from './confirm.ts'

declare module '../compat/types.ts' {
  interface Services {
    credentials: { resolve(name: string): Promise<{ value: string } | undefined> }
  }
}

interface Target {
  key: MountKey
  /** `null` for a row that the host runs. */
  version: string | null
}

export function wireMcp({ ctx, core, pool }: Wiring): void {
  core.addTask('mcp.restart', ({ key, version }: Target) =>
    version === null ? pool.rows.restart(key.name) : pool.restart(key, version),
  )
  core.addTask('mcp.stop', ({ key }: Target) => pool.stop(key))
  core.addTask('mcp.credentials', ({ names }: { names: string[] }) => credentials(ctx, names))
  core.addTask('mcp.evaluate', ({ config }: { config: unknown }) => evaluate(ctx, config))
  core.addTask('patch.confirm', async (change: PatchChange) => {
    const outcome = await confirmLoad(ctx, change)
    await pool.rows.settle()
    return outcome
  })
}

async function credentials(ctx: Context, names: string[]): Promise<Record<string, string>> {
  const found = await Promise.allSettled(
    names.map(async (name) => (await ctx.get('credentials')?.resolve(name))?.value),
  )
  return Object.fromEntries(
    found.flatMap((result, index) =>
      result.status === 'fulfilled' && result.value ? [[names[index], result.value]] : [],
    ),
  )
}
