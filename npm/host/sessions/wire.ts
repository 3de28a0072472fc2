import type { Wiring } from '../wiring.ts'
import { addActivityTasks } from './activity.ts'
import { addImportTasks } from './import.ts'
import { addRegistryTasks } from './registry.ts'
import { scheduleUpkeep } from './upkeep.ts'

export function wireSessions({ ctx, core }: Wiring): void {
  addRegistryTasks(ctx, core)
  addImportTasks(ctx, core)
  addActivityTasks(ctx, core, scheduleUpkeep(ctx, core))
}
