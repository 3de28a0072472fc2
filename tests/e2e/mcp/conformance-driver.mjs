// The client that the conformance suite starts. It does in a running Toolroom what a user would do in the panel.
const { TOOLROOM, MCP_CONFORMANCE_SCENARIO: scenario, MCP_CONFORMANCE_CONTEXT: context = '{}' } = process.env
const { origin, headers } = JSON.parse(TOOLROOM)
const name = scenario.replaceAll(/\W/g, '').slice(-30)
const SIGN_INS = 3

async function reply(op, args) {
  const request = { method: 'POST', headers: { ...headers, 'x-dsh-plugin': 'dsh-toolroom' } }
  return (await fetch(`${origin}/dsh-toolroom/api`, { ...request, body: JSON.stringify({ op, args }) })).json()
}

/** Resolves to the failure, if there is one. */
async function callEveryTool() {
  const { value: tested } = await reply('mcp.test', { name })
  if (!tested.connected) return { code: tested.code, message: tested.problem }
  for (const tool of tested.tools) {
    const { error } = await reply('mcp.call', { name, tool: tool.name, arguments: { a: 2, b: 3 } })
    if (error) return error
  }
}

const given = JSON.parse(context)
const document = scenario === 'auth/basic-cimd' ? 'https://conformance-test.local/client-metadata.json' : undefined
const client = { oauthClientId: given.client_id ?? document, oauthClientSecret: given.client_secret }
await reply('mcp.save', { name, url: process.argv.at(-1), ...client })

let failure = await callEveryTool()
for (let round = 0; round < SIGN_INS && failure?.code === 'mcp.sign-in'; round++) {
  const { value, error } = await reply('mcp.signIn', { name })
  if (value) console.log(await (await fetch(value.url)).text())
  failure = error ?? (await callEveryTool())
}
if (failure) console.error(failure)
process.exitCode = failure ? 1 : 0
