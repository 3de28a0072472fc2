import { build } from './lib/build.mjs'
import { generate } from './lib/generate.mjs'
import { run, runTool } from './lib/run.mjs'

await build('dev')
await generate({ check: true })
run('cargo', ['fmt', '--all', '--check'])
runTool('prettier', ['--check', '--log-level=warn', 'npm', 'scripts', 'tests'])
runTool('oxlint', ['--deny-warnings', 'npm', 'scripts', 'tests'])
runTool('tsc', [])
run('cargo', ['clippy', '--workspace', '--all-targets', '--', '-D', 'warnings'])
