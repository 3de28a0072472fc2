import { existsSync, readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import type { Tasks } from '../../index.d.ts'

/** An operation that waits for the host. Its `args` are JSON. */
export interface AskedTask {
  ticket: number
  task: keyof Tasks
  args: string
}

export interface NativeCore {
  readonly dataDir: string
  call(request: Buffer[], caller: string): Promise<Buffer | AskedTask>
  relay(request: string, ticket: number): Promise<string>
  cancelRelay(ticket: number): void
  check(op: string, args: string): boolean
  answer(ticket: number, outcome: string): Promise<Buffer | AskedTask>
  close(): void
}

interface Addon {
  VERSION: string
  Core: new (env: Record<string, string | undefined>) => NativeCore
  runCli(args: string[], env: Record<string, string | undefined>): number
}

interface Manifest {
  version: string
  optionalDependencies?: Record<string, string>
}

export const TARGET = `${process.platform}-${process.arch}`

/** Throws if there is no addon for this platform and this version of the package. */
export function loadAddon(): Addon {
  const require = createRequire(import.meta.url)
  // Not `require`: on DSH 0.2 that leaves Node's `path.normalize` slower, and the host calls it for every file it loads.
  const manifest = readFileSync(new URL('../package.json', import.meta.url), 'utf8')
  const { version, optionalDependencies = {} } = JSON.parse(manifest) as Manifest
  // A release names one package per platform. A local pack or a git install carries the addon that it built.
  const released = Object.keys(optionalDependencies).find((name) => name.startsWith(`dsh-toolroom-${TARGET}`))
  const addon = require(released ?? `./toolroom.${TARGET}.node`) as Addon
  if (addon.VERSION !== version) throw new Error(`it is version ${addon.VERSION}, but the plugin is ${version}`)
  return addon
}

/** Where the core would keep its data, for when it is not there to say. */
export function usualDataDir(): string {
  const [home, data] = [process.env.DSH_HOME, process.env.DSH_TOOLROOM_DATA].map((path) =>
    path?.trim().replace(/^~(?=$|[\\/])/, () => homedir()),
  )
  return resolve(home || join(homedir(), '.dsh'), data || 'toolroom')
}

export function hasStoredData(dataDir: string): boolean {
  return ['state.db', 'state.good.db', 'changed'].some((name) => existsSync(join(dataDir, name)))
}

/** The only message that the shim words itself, since the core is not there to do it. */
export function explainMissingAddon(cause: unknown, language?: string): string {
  const [reason] = String(cause instanceof Error ? cause.message : cause).split('\n')
  const isHeldBack = hasStoredData(usualDataDir())
  if (language === 'zh') {
    const effect = isHeldBack ? '在此之前，对话不会获得任何 MCP 工具、技能和子代理。' : 'DSH 的其他功能不受影响。'
    return `无法加载 Toolroom 的 ${TARGET} 原生模块（${reason}）。请重新安装插件并重启 DSH。${effect}`
  }
  const effect = isHeldBack
    ? 'Until then, MCP tools, skills and subagents are held back.'
    : 'The rest of DSH is not affected.'
  return `Toolroom's native module for ${TARGET} did not load (${reason}). Add the plugin again and restart DSH. ${effect}`
}
