// The quirky server over HTTP on loopback, with sessions and, if asked, a sign-in.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { createServer as createSecureServer } from 'node:https'
import { text } from 'node:stream/consumers'
import { brain } from './quirky-server.mjs'

/** `intercept` may answer a request itself, and then returns true. */
export async function serveWeb({
  quirk = '',
  staleStatus = 404,
  signIn = false,
  tls = undefined,
  intercept = undefined,
} = {}) {
  const [answer, sessions, tokens] = [brain(quirk), new Set(), new Set()]
  const seen = []

  async function handle(req, res) {
    const [url, body] = [new URL(req.url, origin), await text(req)]
    const message = body.startsWith('{') ? JSON.parse(body) : Object.fromEntries(new URLSearchParams(body))
    const json = (status, value, headers = {}) =>
      res.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(value))
    seen.push({ path: url.pathname, headers: req.headers, message })
    if (intercept?.(message, res)) return

    if (url.pathname !== '/mcp') {
      if (url.pathname !== '/authorize') return json(...(signIn ? authority(url.pathname, message) : [404, {}]))
      const back = `${url.searchParams.get('redirect_uri')}?code=granted&state=${url.searchParams.get('state')}`
      return res.writeHead(302, { location: back }).end()
    }
    if (signIn && !tokens.has(req.headers.authorization)) return json(401, {}, { 'www-authenticate': 'Bearer' })
    if (req.method !== 'POST') return res.writeHead(405).end()
    const given =
      message.method === 'initialize' && quirk !== 'modern' ? { 'mcp-session-id': crypto.randomUUID() } : undefined
    if (given) sessions.add(given['mcp-session-id'])
    else if (quirk !== 'modern' && !sessions.has(req.headers['mcp-session-id'])) {
      return json(staleStatus, { jsonrpc: '2.0', id: null, error: { code: -32000, message: 'Unknown session' } })
    }
    return message.id === undefined ? res.writeHead(202).end() : json(200, await answer(message), given)
  }

  function authority(path, message) {
    if (path.startsWith('/.well-known/oauth-protected-resource')) {
      return [200, { resource: `${origin}/mcp`, authorization_servers: [origin] }]
    }
    if (path === '/.well-known/oauth-authorization-server') {
      const endpoints = {
        authorization_endpoint: `${origin}/authorize`,
        token_endpoint: `${origin}/token`,
        registration_endpoint: `${origin}/register`,
      }
      return [
        200,
        {
          issuer: origin,
          ...endpoints,
          response_types_supported: ['code'],
          code_challenge_methods_supported: ['S256'],
        },
      ]
    }
    if (path === '/register') return [201, { ...message, client_id: 'registered' }]
    if (path !== '/token') return [404, {}]
    const token = `PLANTED-${crypto.randomUUID()}`
    tokens.add(`Bearer ${token}`)
    return [200, { access_token: token, token_type: 'Bearer', refresh_token: 'PLANTED-REFRESH', expires_in: 3600 }]
  }

  const server = (tls ? createSecureServer(tls, handle) : createServer(handle)).listen(0, '127.0.0.1')
  await once(server, 'listening')
  const origin = `${tls ? 'https' : 'http'}://127.0.0.1:${server.address().port}`
  return {
    url: `${origin}/mcp`,
    seen,
    sessions,
    tokens,
    calls: () => seen.filter(({ message }) => message.method === 'tools/call'),
    close: () => void server.close().closeAllConnections(),
  }
}
