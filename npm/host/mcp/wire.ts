import type { JsonValue } from '../../../index.d.ts'
import { evaluate } from '../compat/mcp-rows.ts'
import type { Context } from '../compat/types.ts'
import type { Wiring } from '../wiring.ts'
import { confirmLoad } from './confirm.ts'

declare module '../compat/types.ts' {
  interface Services {
    credentials: { resolve(name: string): Promise<{ value: string } | undefined> }
  }
}

export function wireMcp({ ctx, core, pool }: Wiring): void {
  core.addTask('mcp.restartRow', ({ name, waitMs }) => pool.rows.restart(name, waitMs))
  core.addTask('mcp.credentials', ({ names }) => credentials(ctx, names))
  core.addTask('mcp.evaluate', ({ config }) => evaluate(ctx, config) as JsonValue)
  core.addTask('patch.confirm', async (change) => {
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
