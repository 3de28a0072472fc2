// Scripts run on Node 20 before anything is installed, so this folder uses Node's own modules alone.
import { spawnSync } from 'node:child_process'
import { createHash } from 'node:crypto'
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'

export const root = fileURLToPath(new URL('../..', import.meta.url))
export const isWindows = process.platform === 'win32'

/**
 * Runs a command to its end, and ends this script if it fails.
 * @param {string} command
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} [options]
 * @returns {string} its output, if `stdio` pipes it
 */
export function run(command, args, options = {}) {
  const { status, error, stdout } = attempt(command, args, options)
  if (status === 0) return String(stdout ?? '')
  console.error(`Failed: ${command} ${args.join(' ')}${error ? ` (${error.message})` : ''}`)
  process.exit(status ?? 1)
}

/**
 * As `run`, for a command that may fail.
 * @param {string} command
 * @param {string[]} args
 * @param {import('node:child_process').SpawnSyncOptions} options
 */
export function attempt(command, args, options) {
  // npm is a batch file on Windows, so its script is run directly.
  const npm = command === 'npm' && process.env.npm_execpath?.endsWith('npm-cli.js') && process.env.npm_execpath
  const [file, all] = npm ? [process.execPath, [npm, ...args]] : [command, args]
  return spawnSync(file, all, { cwd: root, stdio: 'inherit', maxBuffer: 2 ** 28, ...options })
}

/** Options for `run` that return the output and still show errors. */
export const CAPTURE = /** @type {import('node:child_process').SpawnSyncOptions} */ ({
  stdio: ['ignore', 'pipe', 'inherit'],
})

/**
 * Calls `install` unless `dir` already holds the result for this exact `recipe`.
 * @param {string} dir
 * @param {string | Buffer} recipe
 * @param {() => void} install
 */
export function installOnce(dir, recipe, install) {
  const stamp = join(dir, '.installed')
  const digest = createHash('sha256').update(recipe).digest('hex')
  if (existsSync(stamp) && readFileSync(stamp, 'utf8') === digest) return
  install()
  writeFileSync(stamp, digest)
}

/** Installs the bundler, the type checker and the linters. */
export function installDevDependencies() {
  installOnce(join(root, 'node_modules'), readFileSync(join(root, 'package-lock.json')), () =>
    run('npm', ['ci', '--ignore-scripts', '--include=dev', '--dry-run=false', '--json=false'], {
      stdio: ['ignore', 2, 2],
    }),
  )
}

/**
 * Runs one of the development tools.
 * @param {string} name
 * @param {string[]} args
 */
export function runTool(name, args) {
  const dir = join(root, 'node_modules', name === 'tsc' ? 'typescript' : name)
  const { bin } = JSON.parse(readFileSync(join(dir, 'package.json'), 'utf8'))
  run(process.execPath, [join(dir, bin[name] ?? bin), ...args])
}
