import { mkdirSync, readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { run } from './run.mjs'

/**
 * Builds and packs the plugin as a user would get it.
 * @param {string} dir emptied first
 * @param {string} profile a Cargo profile
 * @returns {string} the tarball
 */
export function pack(dir, profile) {
  rmSync(dir, { recursive: true, force: true })
  mkdirSync(dir, { recursive: true })
  run('npm', ['pack', '--loglevel=warn', '--pack-destination', dir], {
    env: { ...process.env, TOOLROOM_PROFILE: profile },
  })
  return join(dir, readdirSync(dir)[0] ?? '')
}
