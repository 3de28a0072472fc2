// The core's overrides in the form that the host's registry takes.
import { dirname } from 'node:path'
import type { ServedSkill } from '../../../index.d.ts'
import { type Candidate, PROVIDER } from '../compat/skills.ts'

/** Lower than that of any folder of the host's. */
const RANK = 1

/** Takes the name, and can be invoked by nobody. */
export function hiding(name: string): Candidate {
  const invocation = { modelInvocable: false, userInvocable: false }
  return { name, description: 'Off', source: PROVIDER, provider: PROVIDER, rank: RANK, locator: undefined, invocation }
}

export function serving(skill: ServedSkill): Candidate {
  const { name, description, whenToUse, modelInvocable, userInvocable, file } = skill
  return {
    name,
    description,
    source: PROVIDER,
    provider: PROVIDER,
    rank: RANK,
    locator: skill,
    invocation: { modelInvocable, userInvocable },
    ...(whenToUse && { whenToUse }),
    ...(file && { path: file, resourceBase: { kind: 'directory', path: dirname(file) } }),
  }
}
