// Runs the benchmarks one after another against a release build, and prints one table.
//
//   npm run bench -- [--installed] [--data=FOLDER] [names…]
//
// `--installed` measures the package that the last run, or `npm run e2e`, installed. `--data` names a folder of
// public data sets, as docs/benchmarks.md describes.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import './lib/downloads.mjs'
import { node } from './lib/hosts.mjs'
import { pack } from './lib/pack.mjs'
import { root, run } from './lib/run.mjs'

const args = process.argv.slice(2)
const names = args.filter((arg) => !arg.startsWith('--'))
const data = args.find((arg) => arg.startsWith('--data='))?.slice('--data='.length)

if (!args.includes('--installed')) run(node, ['tests/support/install.ts', pack(join(root, '.work', 'pack'), 'release')])

const table = join(root, '.work', 'bench.md')
writeFileSync(table, '| What | Measured | Target | |\n|---|---|---|---|\n')
for (const file of readdirSync(join(root, 'tests', 'bench'))) {
  const name = /^(.+)\.bench\.ts$/.exec(file)?.[1]
  if (!name || (names.length > 0 && !names.includes(name))) continue
  console.log(`\n${name}`)
  run(node, ['--expose-gc', join('tests', 'bench', file)], {
    env: { ...process.env, BENCH_TABLE: table, BENCH_DATA: data },
  })
}
console.log(`\n${readFileSync(table, 'utf8')}`)
