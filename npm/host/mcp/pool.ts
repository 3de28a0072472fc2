// One process per server, shared by the conversations that want it.
import type { MountKey } from '../../../index.d.ts'
import type { Changes } from '../changes.ts'
import type { Context } from '../compat/types.ts'
import type { Core } from '../core.ts'
import { HostRows } from './host-rows.ts'
import { Mount, type MountHost } from './mount.ts'
import { idOf, Reports } from './reports.ts'

export class Pool {
  /** The ids of the live agents. */
  readonly sessions = new Set<string>()
  readonly changes: Changes
  readonly reports: Reports
  readonly rows: HostRows
  readonly #mounts = new Map<string, Mount>()
  /** Processes on their way out, by id. A successor waits for its own, as both may need one port or file. */
  readonly #leaving = new Map<string, Promise<unknown>>()
  readonly #host: MountHost
  #isDisposed = false

  constructor(ctx: Context, core: Core, changes: Changes) {
    this.changes = changes
    const reports = (this.reports = new Reports(core, changes))
    this.rows = new HostRows(ctx, core, reports)
    this.#host = {
      ctx,
      core,
      reports,
      onIdle: (mount) => void this.#stop(mount),
      onStale: ({ key, version }) => this.#start(key, version),
    }
    ctx.effect(() => {
      const stopListening = changes.onCommit(() => void core.contain('a review of the servers', () => this.review()))
      return () => {
        this.#isDisposed = true
        stopListening()
        reports.close()
        return Promise.all([...this.#leaving.values(), ...Array.from(this.#mounts.values(), (one) => this.#stop(one))])
      }
    })
  }

  get(key: MountKey): Mount | undefined {
    return this.#mounts.get(idOf(key))
  }

  /** The mount of a server that a conversation needs, started or replaced if need be. */
  want(key: MountKey, version: string): Mount | undefined {
    const running = this.get(key)
    const mount = running?.version === version ? running : this.#start(key, version)
    if (mount) mount.isRequested = false
    mount?.touch()
    return mount
  }

  async restart(key: MountKey, version: string): Promise<void> {
    const isRequested = this.get(key)?.isRequested ?? true
    // Named without a workspace, a server that runs once in each is restarted in all of them.
    const running = this.#named(key).map((mount) => mount.key)
    for (const mount of (running.length > 0 ? running : [key]).map((each) => this.#start(each, version))) {
      if (mount) mount.isRequested = isRequested
      await mount?.ready
    }
    await this.reports.pending
  }

  async stop(key: MountKey): Promise<void> {
    await Promise.all(this.#named(key).map((mount) => this.#stop(mount)))
    await this.reports.pending
  }

  /** Stops what nobody wants any more, and restarts what was edited. */
  async review(): Promise<void> {
    const mounts = [...this.#mounts.values()]
    if (mounts.length === 0) return
    const versions = await this.#host.core.call('mcp.review', {
      mounts: mounts.map(({ key, isRequested }) => ({ key, isRequested })),
      sessions: [...this.sessions],
    })
    for (const [index, mount] of mounts.entries()) {
      const version = versions[index]
      if (this.get(mount.key) !== mount || version === mount.version) continue
      const successor = version ? this.#start(mount.key, version) : void this.#stop(mount)
      if (successor) successor.isRequested = mount.isRequested
    }
  }

  #named({ name, workspace }: MountKey): Mount[] {
    const mounts = [...this.#mounts.values()]
    return mounts.filter(({ key }) => key.name === name && (workspace === undefined || key.workspace === workspace))
  }

  #start(key: MountKey, version: string): Mount | undefined {
    if (this.#isDisposed) return undefined
    const [id, running] = [idOf(key), this.get(key)]
    if (running) void this.#stop(running)
    const mount = new Mount(this.#host, key, version, this.#leaving.get(id))
    this.#mounts.set(id, mount)
    return mount
  }

  #stop(mount: Mount): Promise<unknown> {
    const id = idOf(mount.key)
    this.#mounts.delete(id)
    const gone: Promise<unknown> = Promise.all([this.#leaving.get(id), mount.stop()]).then(
      () => this.#leaving.get(id) === gone && this.#leaving.delete(id),
    )
    this.#leaving.set(id, gone)
    return gone
  }
}
