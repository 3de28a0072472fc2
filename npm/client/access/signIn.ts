import { call } from '../data/api.ts'
import { keepPass } from '../data/pass.ts'

/** Rejects if the token is wrong. */
export async function signIn(token: string): Promise<void> {
  keepPass((await call('access.signIn', { token })).pass ?? '')
}
