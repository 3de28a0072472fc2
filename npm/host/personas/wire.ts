import type { Wiring } from '../wiring.ts'
import { addConsentTask } from './consent.ts'
import { addSubagentTask } from './subagent.ts'

export function wirePersonas({ ctx, core, conversations }: Wiring): void {
  addConsentTask(ctx, core)
  addSubagentTask(ctx, core, conversations)
}
