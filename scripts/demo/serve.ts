// Serves the demo home until it is interrupted:  serve.ts <tarball> [--port N] [--dir DIR]
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { parseArgs } from 'node:util'
import { startModel } from '../../tests/support/model.ts'
import { OLD_HOST, Site } from '../../tests/support/site.ts'
import { root } from '../lib/run.mjs'
import { addSamples } from './samples.ts'
import { describeRequest } from './stand-in.ts'

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { port: { type: 'string', default: '0' }, dir: { type: 'string', default: join(root, '.demo') } },
})
const { DEEPSEEK_API_KEY, DEEPSEEK_BASE_URL } = process.env
const standIn = DEEPSEEK_API_KEY ? undefined : await startModel(describeRequest)
const site = new Site(OLD_HOST, values.dir, standIn?.url)
if (!standIn) Object.assign(site.env, { DEEPSEEK_API_KEY, DEEPSEEK_BASE_URL, DEEPSEEK_SEARCH_BASE_URL: undefined })

const isNew = !existsSync(join(site.dshHome, 'toolroom'))
// pnpm would keep an earlier build of the same version.
if (existsSync(site.packageDir())) await site.dsh(['plugin', '--profile', 'web', 'remove', 'dsh-toolroom'])
await site.install(positionals[0]!)
const host = await site.boot(Number(values.port))
for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => void host.stop())
try {
  if (isNew) await addSamples(site, host.url)
  console.log(`
Toolroom is running at ${host.url}

  Pick "coding" or "writing" on the scene chip in the composer, or open Settings → Tools.
  Model: ${standIn ? 'an offline stand-in. Set DEEPSEEK_API_KEY for the real one.' : 'DeepSeek, with your key.'}
  Demo home: ${site.root}
  Press Ctrl+C to stop.`)
  await host.exited
} finally {
  await host.stop()
  standIn?.close()
}
