// The pinned hosts and what they need, installed under `.hosts/` and nowhere else.
import { cpSync, readFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { installOnce, isWindows, root, run } from './run.mjs'

const NEXT_HOST = 'deepseek-harness-runtime-bin==0.2.1rc2'

const hosts = join(root, '.hosts')
export const toolsDir = join(hosts, 'tools')
export const toolsModules = join(toolsDir, 'node_modules')
/** The Node that the hosts, the demo and the end-to-end tests run on. */
export const node = join(toolsModules, 'node', 'bin', isWindows ? 'node.exe' : 'node')
export const toolsPath = [join(node, '..'), join(toolsModules, '.bin'), process.env.PATH].join(delimiter)

/** On Windows the `dsh` command only waits for this program, which would outlive it when it is killed. */
const NEXT_EXE = 'Lib/site-packages/deepseek_harness_runtime/runtime/deepseek-harness-sdk-runtime-win-x64.exe'

/** The command line of each host. */
export const HOSTS = {
  '0.1.0-rc.8': [node, join(hosts, 'rc8', 'node_modules', '@deepseek-ai', 'dsh', 'lib', 'bin.js')],
  '0.2.1-rc.2': [join(hosts, 'next', isWindows ? NEXT_EXE : 'bin/dsh')],
}

/**
 * @param {string} name a folder of `tests/hosts`
 * @param {string} lockFile
 * @param {(dir: string) => void} install
 */
export function installPinned(name, lockFile, install) {
  const [pins, dir] = [join(root, 'tests', 'hosts', name), join(hosts, name)]
  installOnce(dir, readFileSync(join(pins, lockFile)), () => {
    cpSync(pins, dir, { recursive: true })
    install(dir)
  })
}

/** Node, pnpm, the sample MCP servers and DSH 0.1.0-rc.8. */
export function installOldHost() {
  installPinned('tools', 'package-lock.json', (cwd) => run('npm', ['ci', '--loglevel=error'], { cwd }))
  installPinned('rc8', 'pnpm-lock.yaml', (cwd) => {
    const pnpm = join(toolsModules, 'pnpm', 'bin', 'pnpm.mjs')
    run(node, [pnpm, 'install', '--frozen-lockfile'], { cwd, env: { ...process.env, PATH: toolsPath, CI: 'true' } })
  })
}

/** DSH 0.2.1-rc.2, which its makers publish for Python. */
export function installNewHost() {
  const dir = join(hosts, 'next')
  installOnce(dir, NEXT_HOST, () => {
    run(isWindows ? 'python' : 'python3', ['-m', 'venv', dir])
    run(join(dir, isWindows ? 'Scripts' : 'bin', 'python'), ['-m', 'pip', 'install', '--quiet', NEXT_HOST])
  })
}
