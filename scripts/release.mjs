// Packs a release: one package per platform, and the plugin without an addon or an install script.
//
//   npm run release -- <folder with toolroom.<platform>-<arch>.node files> <output folder> [--partial] [--publish]
//
// Needs a built `dist/`. `--partial` leaves out the platforms whose addon is missing, for a trial. `--publish` sends
// the packages to npm's configured registry. On GitHub, the repository and the tag come from the environment.
import { cpSync, existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { attempt, CAPTURE, root, run } from './lib/run.mjs'

const [addons = '', out = '', ...flags] = process.argv.slice(2)
const { GITHUB_SERVER_URL: server, GITHUB_REPOSITORY: slug, GITHUB_REF_TYPE, GITHUB_REF_NAME } = process.env
const address = server &&
  slug && {
    repository: { type: 'git', url: `git+${server}/${slug}.git` },
    homepage: `${server}/${slug}#readme`,
    bugs: `${server}/${slug}/issues`,
  }
/** In the order in which they must be published: the plugin needs the others. @type {{ name: string, version: string }[]} */
const packed = []
/** @param {string} dir */
const manifestOf = (dir) => JSON.parse(readFileSync(join(dir, 'package.json'), 'utf8'))

/**
 * @param {{ name: string, version: string }} manifest
 * @param {Record<string, string>} files sources by their path in the package
 */
function packAs(manifest, files) {
  const stage = mkdtempSync(join(tmpdir(), 'toolroom-release-'))
  for (const [name, source] of Object.entries({ ...files, LICENSE: join(root, 'LICENSE') })) {
    cpSync(source, join(stage, name), { recursive: true, filter: (path) => path === source || !path.endsWith('.node') })
  }
  writeFileSync(join(stage, 'package.json'), `${JSON.stringify({ ...manifest, ...address }, null, 2)}\n`)
  run('npm', ['pack', '--loglevel=warn', '--pack-destination', resolve(out)], { cwd: stage })
  rmSync(stage, { recursive: true })
  packed.push(manifest)
}

/** A release that stopped halfway can be run again. @param {{ name: string, version: string }} manifest */
function publish({ name, version }) {
  const { stdout } = attempt('npm', ['view', `${name}@${version}`, 'version', '--loglevel=silent'], CAPTURE)
  if (String(stdout).trim() === version) return
  run('npm', ['publish', '--loglevel=warn', '--access=public', resolve(out, `${name}-${version}.tgz`)])
}

if (!out) throw new Error('Usage: npm run release -- <addons> <output> [--partial] [--publish]')
mkdirSync(out, { recursive: true })
const plugin = { ...manifestOf(root), scripts: undefined, devDependencies: undefined, optionalDependencies: {} }
if (GITHUB_REF_TYPE === 'tag' && GITHUB_REF_NAME !== `v${plugin.version}`) {
  throw new Error(`The tag ${GITHUB_REF_NAME} is not v${plugin.version}.`)
}
for (const target of readdirSync(join(root, 'npm', 'platforms'))) {
  const platform = manifestOf(join(root, 'npm', 'platforms', target))
  const addon = resolve(addons, platform.main)
  if (platform.version !== plugin.version) throw new Error(`${platform.name} is not at version ${plugin.version}.`)
  if (flags.includes('--partial') && !existsSync(addon)) continue
  packAs(platform, { [platform.main]: addon })
  plugin.optionalDependencies[platform.name] = platform.version
}
packAs(
  plugin,
  Object.fromEntries([...plugin.files, 'README.md', 'README.zh.md'].map((name) => [name, join(root, name)])),
)
if (flags.includes('--publish')) packed.forEach(publish)
