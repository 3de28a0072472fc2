import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { root, run } from './lib/run.mjs'

// Downloading and compiling do not wait for each other. A failed download is tried again, and reported, by the next step.
const downloads = spawn(process.execPath, ['scripts/lib/downloads.mjs'], { cwd: root, stdio: 'inherit' })
const downloaded = once(downloads, 'exit')
run('cargo', ['test', '--workspace', '--quiet'])
await downloaded
run(process.execPath, ['scripts/e2e.mjs'])
