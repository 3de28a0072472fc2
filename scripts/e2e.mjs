// The end-to-end tests: the packed plugin in both real hosts, and in a real browser.
//
//   npm run e2e -- [--quick] [--test-name-pattern=…] [files…]
//
// `--quick` copies a fresh build over the last installed package instead of packing and installing again.
import { cpSync, existsSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import './lib/downloads.mjs'
import { build } from './lib/build.mjs'
import { HOSTS, node } from './lib/hosts.mjs'
import { pack } from './lib/pack.mjs'
import { root, run } from './lib/run.mjs'

const args = process.argv.slice(2)
const work = join(root, '.work')
const installed = Object.keys(HOSTS).map((host) => join(work, host, 'dsh/profiles/web/node_modules/dsh-toolroom/dist'))

if (args.includes('--quick') && installed.every((dir) => existsSync(dir))) {
  await build('dev')
  for (const dir of installed) {
    rmSync(dir, { recursive: true })
    cpSync(join(root, 'dist'), dir, { recursive: true })
  }
} else {
  run(node, ['tests/support/install.ts', pack(join(work, 'pack'), 'dev')])
}

const flags = args.filter((arg) => arg.startsWith('--') && arg !== '--quick')
const files = args.filter((arg) => !arg.startsWith('--'))
const concurrency = `--test-concurrency=${files.length > 0 ? 1 : 2}`
run(node, [
  '--test',
  '--test-reporter=spec',
  concurrency,
  ...flags,
  ...(files.length > 0 ? files : ['tests/**/*.test.ts']),
])
