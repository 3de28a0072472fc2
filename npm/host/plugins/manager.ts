// The plugin manager that newer hosts have.
import type { ManagedChange } from '../../../index.d.ts'
import type { Wiring } from '../wiring.ts'
import { entriesOf } from '../compat/loader.ts'

interface Outcome {
  application: string
  error?: { code?: string; message?: string; diagnostic?: string }
}

interface PluginManager {
  setPluginEnabled(entryId: string, on: boolean): Promise<Outcome>
  setBundleEnabled(name: string, on: boolean): Promise<Outcome>
  installBundle(spec: string, options: { requestId: string }): Promise<Outcome>
  cancelInstall(requestId: string): Promise<unknown>
}

declare module '../compat/types.ts' {
  interface Services {
    pluginManager: PluginManager
  }
}

export function addManagerTasks({ ctx, core, changes }: Wiring): void {
  async function manage(change: (manager: PluginManager) => Promise<Outcome>): Promise<ManagedChange> {
    const { application, error = {} } = await change(ctx.get('pluginManager')!)
    changes.announce()
    return { application, cause: error.diagnostic ?? error.message ?? error.code ?? application }
  }

  core.addTask('plugins.switch', ({ id, on }) =>
    manage((manager) =>
      manager.setPluginEnabled(entriesOf(ctx).find(({ options }) => options.id === id)?.id ?? id, on),
    ),
  )
  core.addTask('plugins.switchBundle', ({ name, on }) => manage((manager) => manager.setBundleEnabled(name, on)))
  core.addTask('plugins.install', ({ spec }, { signal }) =>
    manage((manager) => {
      const requestId = crypto.randomUUID()
      const cancel = (): unknown => core.contain('the cancelling of an install', () => manager.cancelInstall(requestId))
      signal?.addEventListener('abort', cancel)
      return manager.installBundle(spec, { requestId }).finally(() => signal?.removeEventListener('abort', cancel))
    }),
  )
}
