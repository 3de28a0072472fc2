// The shim's handle on the Rust core: it sends operations in, and carries out the tasks that come back.
import type {
  Args,
  Caller,
  ErrorCode,
  Failure,
  Language,
  OpName,
  Reply,
  ServerRequest,
  Tasks,
  Value,
} from '../../index.d.ts'
import { type AskedTask, explainMissingAddon, loadAddon, type NativeCore, usualDataDir } from './addon.ts'
import type { Agent, ToolExecution } from './compat/types.ts'
import type { PluginConfig } from './config.ts'

/** What an operation was called for. Its tasks get this along with their arguments. */
export interface Origin {
  exec?: ToolExecution
  agent?: Agent
  signal?: AbortSignal
  /** For the shim's own calls, whose texts are otherwise in English. */
  language?: Language
}

type Answer<Name extends keyof Tasks> = Tasks[Name]['value'] extends null ? void : Tasks[Name]['value']
type Task<Name extends keyof Tasks> = (
  args: Tasks[Name]['args'],
  origin: Origin,
) => Answer<Name> | Promise<Answer<Name>>

export class OperationError extends Error {
  readonly code: ErrorCode

  constructor({ code, message }: Failure) {
    super(message)
    this.code = code
  }
}

export class Core {
  #native: NativeCore | undefined
  #loadFailure: unknown
  readonly #tasks = new Map<keyof Tasks, (args: never, origin: Origin) => unknown>()
  #relays = 0
  #pageLanguage: Language = 'en'
  readonly #languageListeners = new Set<() => void>()

  /** No operation runs before the core knows the token. */
  #started: Promise<unknown> | undefined

  constructor({ token, ignoredKeys }: PluginConfig) {
    // The token stays out of the environment that the core hands to the programs it starts.
    const { DSH_TOOLROOM_TOKEN, ...env } = process.env
    const start: Args<'host.start'> = token.trim()
      ? { token, tokenSource: 'config', ignoredKeys }
      : { token: DSH_TOOLROOM_TOKEN, tokenSource: 'environment', ignoredKeys }
    try {
      this.#native = new (loadAddon().Core)(env)
      this.#started = this.reply('host.start', start, { actor: 'shim' })
    } catch (cause) {
      this.#loadFailure = cause
    }
  }

  /** The language of the page that last called. The host does not say which one a typed command came from. */
  get pageLanguage(): Language {
    return this.#pageLanguage
  }

  set pageLanguage(language: Language) {
    if (language === this.#pageLanguage) return
    this.#pageLanguage = language
    for (const listener of this.#languageListeners) listener()
  }

  onPageLanguage(listener: () => void): () => void {
    this.#languageListeners.add(listener)
    return () => void this.#languageListeners.delete(listener)
  }

  get isLoaded(): boolean {
    return this.#native !== undefined
  }

  get dataDir(): string {
    return this.#native?.dataDir ?? usualDataDir()
  }

  /** Names something that the core may ask of the live host. */
  addTask<Name extends keyof Tasks>(name: Name, task: Task<Name>): void {
    this.#tasks.set(name, task)
  }

  /** Runs any operation for any caller. A failure is a reply too. */
  async reply(op: string, args: unknown, caller: Caller, origin?: Origin): Promise<Reply<unknown>> {
    const request = [Buffer.from(JSON.stringify({ op, args }))]
    return JSON.parse(String(await this.exchange(request, caller, origin))) as Reply<unknown>
  }

  /** As `reply`, but JSON in and out: reading megabytes only to write them out again would stall the host. */
  async exchange(request: Buffer[], caller: Caller, origin: Origin = {}): Promise<Buffer | string> {
    const native = this.#native
    if (!native) return failure('addon.missing', explainMissingAddon(this.#loadFailure, caller.language))
    try {
      await this.#started
      let message = await native.call(request, JSON.stringify(caller))
      while ('ticket' in message) {
        message = await native.answer(message.ticket, JSON.stringify(await this.#carryOut(message, origin)))
      }
      return message
    } catch (cause) {
      return failure('shim.failed', describe(cause))
    }
  }

  /** Runs an operation as the shim itself. */
  async call<Op extends OpName>(op: Op, args: Args<Op>, origin?: Origin): Promise<Value<Op>> {
    const reply = await this.reply(op, args, { actor: 'shim', language: origin?.language }, origin)
    if (!reply.ok) throw new OperationError(reply.error)
    return reply.value as Value<Op>
  }

  /** Passes a request to a server that the core runs. One that is down is started for it first. */
  async relay(request: ServerRequest, signal: AbortSignal): Promise<unknown> {
    let reply = await this.#relayOnce(request, signal)
    if (!reply.ok && reply.error.code === 'mcp.not-connected') {
      await this.call('mcp.connect', request)
      reply = await this.#relayOnce(request, signal)
    }
    if (!reply.ok) throw new OperationError(reply.error)
    return reply.value
  }

  async #relayOnce(request: ServerRequest, signal: AbortSignal): Promise<Reply<unknown>> {
    signal.throwIfAborted()
    const [native, ticket] = [this.#native!, ++this.#relays]
    const answered = native.relay(JSON.stringify(request), ticket)
    const cancel = (): void => native.cancelRelay(ticket)
    signal.addEventListener('abort', cancel)
    const json = await answered
    signal.removeEventListener('abort', cancel)
    return JSON.parse(json) as Reply<unknown>
  }

  /** Asks at once whether an earlier answer still holds. Any doubt or failure is a no. */
  check<Op extends OpName>(op: Op, args: Args<Op>): boolean {
    return surely(() => this.#native?.check(op, JSON.stringify(args)) ?? false)
  }

  /** Runs `work` so that a failure reaches the panel and never the host, which a stray rejection would end. */
  async contain<T>(during: string, work: () => T | Promise<T>): Promise<T | undefined> {
    try {
      return await work()
    } catch (cause) {
      const isKnown =
        cause instanceof OperationError && (cause.code === 'internal.panic' || cause.code === 'store.lost')
      if (!isKnown) await this.reply('health.report', { during, cause: describe(cause) }, { actor: 'shim' })
      return undefined
    }
  }

  close(): void {
    this.#native?.close()
  }

  async #carryOut({ task: name, args }: AskedTask, origin: Origin): Promise<{ value: unknown } | { error: string }> {
    const task = this.#tasks.get(name)
    if (!task) return { error: `This host cannot do "${name}".` }
    try {
      return { value: await task(JSON.parse(args) as never, origin) }
    } catch (cause) {
      return { error: describe(cause) }
    }
  }
}

/**
 * Asks for a shortcut without awaiting anything, as each await lets the host's queued work go first. One that fails
 * only leads to the long way, on which the failure is reported.
 */
export function surely(holds: () => boolean): boolean {
  try {
    return holds()
  } catch {
    return false
  }
}

/** The JSON of a failed reply. */
export function failure(code: ErrorCode, message: string): string {
  return JSON.stringify({ ok: false, error: { code, message } } satisfies Reply<never>)
}

export function describe(cause: unknown): string {
  return cause instanceof Error ? cause.message : String(cause)
}
