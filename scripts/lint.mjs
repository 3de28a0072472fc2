import { build } from './lib/build.mjs'
import { generate } from './lib/generate.mjs'
import { namedKinds } from './lib/kinds.mjs'
import { AREAS, faultsIn } from './lib/levels.mjs'
import { root, run, runTool } from './lib/run.mjs'
import { strayTerms } from './lib/terms.mjs'

const faults = [...AREAS.flatMap((area) => faultsIn(root, area)), ...namedKinds(root)]
if (faults.length > 0) throw new Error(`Modules are out of order. See docs/architecture.md.\n${faults.join('\n')}`)
const stray = strayTerms(root)
if (stray.length > 0) throw new Error(`A message is worded wrongly.\n${stray.join('\n')}`)

// The build checks the client's types, and `tsc` below the rest.
await build('dev', () => generate({ check: true }))
run('cargo', ['fmt', '--all', '--check'])
runTool('prettier', ['--check', '--log-level=warn', 'npm', 'scripts', 'tests'])
runTool('oxlint', ['--deny-warnings', 'npm', 'scripts', 'tests'])
runTool('tsc', [])
// `skipLibCheck` passes over our own declarations too.
runTool('tsc', ['--ignoreConfig', '--noEmit', '--strict', 'index.d.ts'])
run('cargo', ['clippy', '--workspace', '--all-targets', '--', '-D', 'warnings'])
