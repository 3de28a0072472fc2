// What is known of one client's connection.
import type { ServerStatus } from '../../../index.d.ts'
import type { News } from '../compat/mcp-client.ts'

export class Link {
  status: ServerStatus = 'connecting'
  cause?: string
  #isDiagnosed = false

  /** Tells whether this is the moment to look for the cause: once in each outage, and not after a long wait. */
  hear({ isUp, isAttempt, isTimeout, cause }: News): boolean {
    if (isUp) this.#isDiagnosed = false
    // The lines that follow a failed attempt only say when the next one comes.
    if (isUp || isAttempt || this.status !== 'failed') this.cause = isUp ? undefined : cause
    this.status = isUp ? 'running' : 'failed'
    if (!isAttempt || this.#isDiagnosed || isTimeout) return false
    return (this.#isDiagnosed = true)
  }

  /** The first attempt has ended. If the client logged no failure, it shook hands. */
  settle(isStarted: boolean): void {
    if (this.status === 'connecting') this.status = isStarted ? 'running' : 'failed'
  }
}
