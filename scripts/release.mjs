// Packs a release: one package per platform, and the plugin without an addon or an install script.
//
//   npm run release -- <folder with toolroom.<platform>-<arch>.node files> <output folder> [--partial]
//
// Needs a built `dist/`. `--partial` leaves out the platforms whose addon is missing, for a trial.
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { root, run } from './lib/run.mjs'

const [addons = '', out = '', partial] = process.argv.slice(2)
/** @param {string} dir */
const manifestOf = (dir) => JSON.parse(readFileSync(join(dir, 'package.json'), 'utf8'))

/**
 * @param {object} manifest
 * @param {Record<string, string>} files sources by their path in the package
 */
function packAs(manifest, files) {
  const stage = mkdtempSync(join(tmpdir(), 'toolroom-release-'))
  for (const [name, source] of Object.entries({ ...files, LICENSE: join(root, 'LICENSE') })) {
    cpSync(source, join(stage, name), { recursive: true, filter: (path) => path === source || !path.endsWith('.node') })
  }
  writeFileSync(join(stage, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`)
  run('npm', ['pack', '--loglevel=warn', '--pack-destination', resolve(out)], { cwd: stage })
  rmSync(stage, { recursive: true })
}

if (!out) throw new Error('Usage: npm run release -- <addons> <output> [--partial]')
mkdirSync(out, { recursive: true })
const plugin = { ...manifestOf(root), scripts: undefined, devDependencies: undefined, optionalDependencies: {} }
for (const target of readdirSync(join(root, 'npm', 'platforms'))) {
  const platform = manifestOf(join(root, 'npm', 'platforms', target))
  const addon = resolve(addons, platform.main)
  if (platform.version !== plugin.version) throw new Error(`${platform.name} is not at version ${plugin.version}.`)
  if (partial === '--partial' && !existsSync(addon)) continue
  packAs(platform, { [platform.main]: addon })
  plugin.optionalDependencies[platform.name] = platform.version
}
packAs(plugin, Object.fromEntries([...plugin.files, 'README.md'].map((name) => [name, join(root, name)])))
