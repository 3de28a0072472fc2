import { run } from './lib/run.mjs'

run('cargo', ['test', '--workspace', '--quiet'])
run(process.execPath, ['scripts/e2e.mjs'])
