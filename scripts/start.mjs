// Runs the plugin in a pinned DSH, in a demo home under `.demo/`.
import { join } from 'node:path'
import { installOldHost, node } from './lib/hosts.mjs'
import { pack } from './lib/pack.mjs'
import { root, run } from './lib/run.mjs'

installOldHost()
const tarball = pack(join(root, '.demo', 'pack'), process.env.TOOLROOM_PROFILE ?? 'release')
run(node, ['scripts/demo/serve.ts', tarball, ...process.argv.slice(2)])
