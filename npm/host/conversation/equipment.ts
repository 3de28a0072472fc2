// What is registered in one agent's scope: the tools that it gains, the host's tools that it loses, and its persona.
import type { Plan, ToolSchema } from '../../../index.d.ts'
import { replacePersona } from '../compat/subagents.ts'
import { isServerTool, serverTools, toolNames } from '../compat/tools.ts'
import type { Agent, Assembly, Context, Dispose, ToolDefinition } from '../compat/types.ts'
import type { Core } from '../core.ts'

/** A registration is kept for as long as the plan asks for the same `identity` under its key. */
interface Wish {
  identity: unknown
  register(): Dispose | Dispose[]
}

/** What a domain fills in to say how an agent should be equipped. Whatever it leaves out is withdrawn. */
export interface Kit {
  /** A tool's key is `tool:<name>`. With no `identity` there is no wish. */
  wish(key: string, identity: unknown, register: Wish['register']): void
  /** Hides and refuses some of the host's tools. */
  deny(names: Iterable<string>): void
}

const AS_TEXT = { schema: { type: 'string' }, render: (_: unknown, text: string) => [{ type: 'text', text }] }

let changing = false

/** The host announces our own changes to us too, synchronously. Reacting to them would never end. */
export function isOurToolChange(): boolean {
  return changing
}

function asOurChange<T>(change: () => T): T {
  const before = changing
  changing = true
  try {
    return change()
  } finally {
    changing = before
  }
}

export class Equipment {
  /** Grows whenever something was registered or withdrawn. */
  revision = 0
  readonly #agent: Agent
  readonly #ctx: Context
  readonly #core: Core
  readonly #held = new Map<string, { identity: unknown; undo: Dispose[] }>()
  #hostTools: string[] | undefined
  readonly #onSeen: (tools: ToolDefinition[]) => void
  /** Until there is a plan, nothing is known to be allowed. */
  isRefused: (name: string) => boolean = () => true
  /** The name last allowed at each place in a request's tools. Comparing with it is quicker than deciding again. */
  #allowed: string[] = []
  #restricted: string[] = []
  #restrictions: Dispose[] = []

  constructor(agent: Agent, ctx: Context, core: Core, onSeen: (tools: ToolDefinition[]) => void) {
    this.#onSeen = onSeen
    this.#agent = agent
    this.#ctx = ctx
    this.#core = core
    ctx.tools.guard(({ name }) => (this.isRefused(name) ? `${name} is off in this conversation.` : undefined))
  }

  /** The tools that the agent would have without us. Seeing them takes lifting our restrictions for an instant. */
  hostTools(): string[] {
    return (this.#hostTools ??= asOurChange(() => {
      this.#restrict([])
      try {
        const names = toolNames(this.#ctx, this.#agent).filter((name) => !this.#held.has(`tool:${name}`))
        this.#onSeen(serverTools(this.#ctx, names, this.#agent))
        return names
      } finally {
        this.#restrict(this.#restricted)
      }
    }))
  }

  forgetHostTools(): void {
    this.#hostTools = undefined
  }

  /** `alsoRefused` takes more away than the plan names. */
  apply(plan: Plan, addServers: (kit: Kit) => void, alsoRefused?: (name: string) => boolean): void {
    const wishes = new Map<string, Wish>()
    const denied = new Set(plan.deniedTools)
    const wish: Kit['wish'] = (key, identity, register) => {
      if (identity) wishes.set(key, { identity, register })
    }
    const deny: Kit['deny'] = (names) => {
      for (const name of names) denied.add(name)
    }
    const ctx = this.#ctx
    addServers({ wish, deny })
    const session = this.#agent.id
    const own = ({ isConcurrent, ...tool }: ToolSchema, execute: ToolDefinition['execute']): void => {
      const definition = { ...tool, isConcurrencySafe: () => isConcurrent, output: AS_TEXT, execute }
      wish(`tool:${tool.name}`, JSON.stringify(tool), () => ctx.tools.register(definition))
    }
    for (const tool of plan.modelTools) {
      const { name } = tool
      own(tool, (args, exec) => this.#core.call('modelTool.call', { session, name, args: args as never }, { exec }))
    }
    if (plan.searchTool)
      own(plan.searchTool, (args) => this.#core.call('onDemand.search', { session, args: args as never }))
    wish('persona', plan.persona, () => replacePersona(ctx, plan.persona!))
    // A server's tool that turns up within a step has not been decided on, so it is refused until the next.
    const shared = new Set(plan.servers.flatMap(({ tools }) => tools))
    this.isRefused = (name) => denied.has(name) || (isServerTool(name) && !shared.has(name)) || !!alsoRefused?.(name)
    this.#allowed = []
    asOurChange(() => {
      this.#deny([...new Set([...denied, ...(this.#hostTools ?? []).filter(this.isRefused)])])
      this.#reconcile(wishes)
    })
  }

  /** Tools in the agent's own scope escape a restriction, so they are taken out of the request here. */
  withoutDenied(assembly: Assembly): Assembly {
    const tools = assembly.tools?.filter(({ name }, place) => {
      if (name !== this.#allowed[place] && this.isRefused(name)) return false
      this.#allowed[place] = name
      return true
    })
    return tools?.length === assembly.tools?.length ? assembly : { ...assembly, tools }
  }

  #reconcile(wishes: Map<string, Wish>): void {
    for (const [key, { identity, undo }] of this.#held) {
      if (wishes.get(key)?.identity === identity) continue
      for (const dispose of undo) dispose()
      this.#held.delete(key)
      this.revision++
    }
    for (const [key, { identity, register }] of wishes) {
      if (this.#held.has(key)) continue
      // One registration that the host refuses costs only itself, and is not tried again at every step.
      const held = { identity, undo: [] as Dispose[] }
      this.#held.set(key, held)
      void this.#core.contain(`the registration of ${key}`, () => void (held.undo = [register()].flat()))
      this.revision++
    }
  }

  #deny(names: string[]): void {
    if (String(names) === String(this.#restricted)) return
    this.#restricted = names
    this.#restrict(names)
    this.revision++
  }

  #restrict(names: string[]): void {
    for (const lift of this.#restrictions) lift()
    const attempt = (deny: string[]): Dispose[] => {
      try {
        return deny.length > 0 ? [this.#ctx.tools.restrict({ deny })] : []
      } catch {
        // The host refuses the whole list for one name that it cannot restrict. The guard covers that name.
        return deny.length > 1 ? deny.flatMap((name) => attempt([name])) : []
      }
    }
    this.#restrictions = attempt(names)
  }
}
