import type { Wiring } from '../wiring.ts'
import { addCatalogueTasks } from './catalogue.ts'
import { addConsentTask } from './consent.ts'
import { addSubagentTasks } from './subagent.ts'

export function wirePersonas({ ctx, core, changes, conversations }: Wiring): void {
  addCatalogueTasks(ctx, core)
  addConsentTask(ctx, core)
  addSubagentTasks(ctx, core, conversations, () => changes.announce())
}
