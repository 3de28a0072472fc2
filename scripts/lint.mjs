import { build } from './lib/build.mjs'
import { generate } from './lib/generate.mjs'
import { run, runTool } from './lib/run.mjs'

// The build checks the client's types, and `tsc` below the rest.
await build('dev', () => generate({ check: true }))
run('cargo', ['fmt', '--all', '--check'])
runTool('prettier', ['--check', '--log-level=warn', 'npm', 'scripts', 'tests'])
runTool('oxlint', ['--deny-warnings', 'npm', 'scripts', 'tests'])
runTool('tsc', [])
run('cargo', ['clippy', '--workspace', '--all-targets', '--', '-D', 'warnings'])
