import type { Changes } from './changes.ts'
import type { Context } from './compat/types.ts'
import type { Conversations } from './conversation/follow.ts'
import type { Core } from './core.ts'
import type { Pool } from './mcp/pool.ts'

/** What each domain is given to connect its operations to the live host. */
export interface Wiring {
  ctx: Context
  core: Core
  changes: Changes
  pool: Pool
  conversations: Conversations
}
