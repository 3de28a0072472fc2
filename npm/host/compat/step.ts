// From DSH 0.2.2 on, a step's tools are fixed before any event of that step fires, and no listener can take one out.
// Every generation prepares a step in the agent's `preStep`, so that is where a step can be held up and looked over.
import type { Agent, Assembly, Dispose } from './types.ts'

interface PreparedStep {
  assembly?: Assembly
}

interface Stepping {
  preStep?: (...args: unknown[]) => Promise<PreparedStep>
}

export interface StepGate {
  /** The step waits for the promise, if there is one. It must not reject. */
  before(): Promise<unknown> | undefined
  admit(assembly: Assembly): Assembly
}

/** `undefined` on a host whose agents have no such method. */
export function gateSteps(agent: Agent, gate: StepGate): Dispose | undefined {
  const stepping = agent as Stepping
  const own = stepping.preStep
  if (typeof own !== 'function') return undefined
  let isLifted = false
  async function gated(this: Agent, ...args: unknown[]): Promise<PreparedStep> {
    const preparing = isLifted ? undefined : gate.before()
    if (preparing) await preparing
    const step = await own!.apply(this, args)
    const assembly = step.assembly && !isLifted ? gate.admit(step.assembly) : step.assembly
    return assembly === step.assembly ? step : { ...step, assembly }
  }
  if (!Reflect.set(stepping, 'preStep', gated)) return undefined
  return () => {
    isLifted = true
    // Another plugin may have wrapped ours since.
    if (stepping.preStep === gated) stepping.preStep = own
  }
}

export function canGateSteps(agent: Agent): boolean {
  return typeof (agent as Stepping).preStep === 'function'
}
