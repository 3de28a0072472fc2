// A plugin's route is open to anyone unless it asks the host, or makes the host's checks itself.
import type { IncomingMessage } from 'node:http'
import type { Context } from './types.ts'

/** The HTTP status with which the host would refuse a request, if it would. */
export function rejectionOf({ connection }: Context, req: IncomingMessage): number | undefined {
  try {
    if (connection.admit) {
      const { rejection, peer } = connection.admit(req)
      return rejection ?? ((peer?.principal?.kind ?? 'owner') === 'owner' ? undefined : 403)
    }
    if (connection.requestRejection) return connection.requestRejection(req)
    return isSameSite(req, connection.trustedHosts ?? []) ? undefined : 403
  } catch {
    return 403
  }
}

function isSameSite({ headers }: IncomingMessage, trustedHosts: string[]): boolean {
  const { host, hostname } = new URL(`http://${headers.host}`)
  const isLoopback = /^(localhost|\[::1\]|127(\.\d+){3})$/.test(hostname)
  if (!isLoopback && !trustedHosts.includes(host) && !trustedHosts.includes(hostname)) return false
  if (headers['sec-fetch-site'] === 'cross-site') return false
  return headers.origin === undefined || new URL(headers.origin).host === host
}
