// A real DSH in a folder of its own: a user's home, a DSH home and a workspace, cut off from outside services.
import { execFile, spawn } from 'node:child_process'
import { mkdirSync, renameSync, writeFileSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { promisify } from 'node:util'
import { HOSTS, toolsModules, toolsPath } from '../../scripts/lib/hosts.mjs'
import { within } from './wait.ts'

export type HostVersion = keyof typeof HOSTS
export const OLD_HOST: HostVersion = '0.1.0-rc.8'
export const NEW_HOST: HostVersion = '0.2.1-rc.2'

/** Host rows that would talk to an outside service. A host that lacks one skips it. */
const ONLINE_ROWS = [
  'session-telemetry-otel',
  'desktop-product-telemetry',
  'product-analytics',
  'deepseek-account',
  'llm-deepseek-account',
  'account-controller',
  'ui-settings-account',
  'web-search-deepseek',
  'web-deepseek-api',
  'web-fetch-http',
  'session-log-deepseek',
  'plugin-package-inventory-deepseek',
]

export interface HostProcess {
  /** The URL that it printed, with the login token if it has one. */
  url: string
  pid: number
  log(): string
  exited: Promise<unknown>
  stop(signal?: NodeJS.Signals): Promise<unknown>
}

export class Site {
  readonly version: HostVersion
  readonly root: string
  readonly home: string
  readonly dshHome: string
  readonly workspace: string
  /** Of the caller's own variables, only those that any program needs are passed on. */
  readonly env: Record<string, string | undefined>

  constructor(version: HostVersion, root: string, modelUrl = 'http://127.0.0.1:9') {
    this.version = version
    this.root = root
    this.home = resolve(root, 'home')
    this.dshHome = resolve(root, 'dsh')
    this.workspace = resolve(root, 'workspace')
    for (const dir of [this.home, this.dshHome, this.workspace]) mkdirSync(dir, { recursive: true })
    this.write('offline.patch.yml', ONLINE_ROWS.map((id) => `- { id: ${id}, disabled: true }\n`).join(''))
    const { TMPDIR, TEMP, SystemRoot, PATHEXT } = process.env
    this.env = {
      TMPDIR,
      TEMP,
      SystemRoot,
      PATHEXT,
      PATH: toolsPath,
      HOME: this.home,
      USERPROFILE: this.home,
      DSH_HOME: this.dshHome,
      DSH_TELEMETRY_MODE: 'DISABLED',
      DEEPSEEK_BASE_URL: modelUrl,
      DEEPSEEK_SEARCH_BASE_URL: modelUrl,
      DEEPSEEK_API_KEY: 'x',
      pnpm_config_update_notifier: 'false',
    }
  }

  /** Writes a file under the root, and returns its path. */
  write(relative: string, content: string | Uint8Array): string {
    const path = resolve(this.root, relative)
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, content)
    return path
  }

  /** Writes a module, and returns its name for a patch row. The host cannot import a Windows path. */
  writePlugin(relative: string, source: string): string {
    return pathToFileURL(this.write(relative, source)).href
  }

  /** For a file that a running host watches. The older one would read it empty, and miss a second change in 50 ms. */
  replace(relative: string, content: string): void {
    renameSync(this.write('draft', content), resolve(this.root, relative))
  }

  /** Where the plugin is installed. */
  packageDir(profile = 'web'): string {
    return join(this.dshHome, 'profiles', profile, 'node_modules', 'dsh-toolroom')
  }

  /** Runs `dsh` to its end. It rejects unless it exits 0. */
  dsh(args: string[], timeout = 120_000): Promise<{ stdout: string; stderr: string }> {
    const [command, ...leading] = HOSTS[this.version]
    const running = promisify(execFile)(command!, [...leading, ...args], {
      env: this.env,
      cwd: this.workspace,
      timeout,
    })
    running.child.stdin?.end()
    return running
  }

  /** Runs the installed `toolroom` command. */
  toolroom(...args: string[]): Promise<{ code: number; stdout: string; stderr: string }> {
    const options = { env: this.env, cwd: this.workspace, maxBuffer: 2 ** 28 }
    return new Promise((done) => {
      execFile(process.execPath, [join(this.packageDir(), 'dist/cli.js'), ...args], options, (error, stdout, stderr) =>
        done({ code: error ? Number(error.code ?? -1) : 0, stdout, stderr }),
      ).stdin?.end()
    })
  }

  install(spec: string, profile = 'web'): Promise<unknown> {
    return this.dsh(['plugin', '--profile', profile, 'add', spec])
  }

  /** One task without a web server. The last reply is on stdout. */
  headless(task: string): Promise<{ stdout: string; stderr: string }> {
    return this.dsh([...this.#profileArgs('headless'), task])
  }

  /** Starts the web profile. Port 0 picks a free one. */
  async boot(port = 0): Promise<HostProcess> {
    const [command, ...leading] = HOSTS[this.version]
    const args = [...leading, ...this.#profileArgs('web'), '--no-open', '--port', String(port)]
    const child = spawn(command!, args, { env: this.env, cwd: this.workspace, stdio: ['ignore', 'pipe', 'pipe'] })
    let log = ''
    const printed = Promise.withResolvers<string>()
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (text: string) => {
        log += text
        const url = /dsh web: (http:\/\/\S+)\s/.exec(log)?.[1]
        if (url) printed.resolve(url)
      })
    }
    child.once('error', printed.reject)
    const exited = new Promise((done) => child.once('exit', (code, signal) => done(code ?? signal)))
    void exited.then((status) => printed.reject(new Error(`the host exited (${status})`)))

    function stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<unknown> {
      child.kill(signal)
      const lastResort = setTimeout(() => child.kill('SIGKILL'), 15_000)
      return exited.finally(() => clearTimeout(lastResort))
    }

    try {
      return { url: await within(120_000, 'the boot', printed.promise), pid: child.pid!, log: () => log, exited, stop }
    } catch (cause) {
      await stop()
      throw new Error(`${String(cause)}\n${log}`, { cause })
    }
  }

  #profileArgs(profile: string): string[] {
    return ['--profile', profile, '--patch', join(this.root, 'offline.patch.yml')]
  }
}

/** The command of one of the real MCP servers that are installed with the hosts. */
export function realServer(name: string, ...args: string[]): { transport: 'stdio'; command: string; args: string[] } {
  const script = join(toolsModules, '@modelcontextprotocol', `server-${name}`, 'dist', 'index.js')
  return { transport: 'stdio', command: process.execPath, args: [script, ...args] }
}
