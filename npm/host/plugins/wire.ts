import { probeHost } from '../compat/probe.ts'
import type { Wiring } from '../wiring.ts'
import { describeLoader, lackingServices } from '../compat/loader.ts'
import { addManagerTasks } from './manager.ts'
import { tryBoot } from '../compat/trial-boot.ts'

export function wirePlugins(wiring: Wiring): void {
  const { ctx, core } = wiring
  const unloaded = new AbortController()
  ctx.effect(() => () => unloaded.abort())
  core.addTask('host.probe', () => probeHost(ctx))
  core.addTask('plugins.loaded', () => describeLoader(ctx))
  core.addTask('plugins.lacking', ({ id }) => lackingServices(ctx, id))
  core.addTask('plugins.tryBoot', (_, { signal = unloaded.signal }) =>
    tryBoot(ctx, AbortSignal.any([signal, unloaded.signal])),
  )
  addManagerTasks(wiring)
}
