import { spawnSync } from 'node:child_process'
import { existsSync } from 'node:fs'
import { createRequire } from 'node:module'
import { delimiter, join } from 'node:path'
import { node, toolsDir, toolsModules } from './hosts.mjs'
import { run } from './run.mjs'

/** @returns {string | undefined} */
export function findBrowser() {
  const names = ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable']
  return [
    process.env.CHROME_PATH,
    ...(process.env.PATH ?? '').split(delimiter).flatMap((dir) => names.map((name) => join(dir, name))),
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
    join(process.env.PROGRAMFILES ?? '', 'Google/Chrome/Application/chrome.exe'),
    createRequire(join(toolsDir, 'package.json'))('playwright-core').chromium.executablePath(),
  ].find((path) => path && existsSync(path))
}

/** Uses the system's package where it may, and Playwright's own download otherwise. */
export function installBrowser() {
  if (findBrowser()) return
  if (process.getuid?.() === 0 && spawnSync('apt-get', ['update', '-qq'], { stdio: 'inherit' }).status === 0) {
    run('apt-get', ['install', '-y', '-qq', 'chromium'], { env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } })
  } else {
    run(node, [join(toolsModules, 'playwright-core', 'cli.js'), 'install', 'chromium'])
  }
}
