// Small plugins, and a package registry on loopback that serves them.
import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { dirname, join } from 'node:path'
import type { Site } from './site.ts'

/** Writes a bundle of one plugin with this source, and returns its folder. */
export function writeBundle(site: Site, name: string, source: string): string {
  const dsh = { bundle: { patch: './cordis.patch.yml' } }
  const manifest = { name, version: '1.0.0', description: `The ${name} plugin`, type: 'module', main: 'index.js', dsh }
  site.write(`bundles/${name}/package/index.js`, source)
  site.write(`bundles/${name}/package/cordis.patch.yml`, `- insert: [{ id: ${name}, name: ${name} }]\n`)
  return dirname(site.write(`bundles/${name}/package/package.json`, JSON.stringify(manifest)))
}

/** Serves what `writeBundle` wrote, to the site's package manager alone. A request for `stalled` is never answered. */
export async function serveBundles(site: Site): Promise<void> {
  const server = createServer(({ url = '' }, res) => {
    const [, name = '', file] = url.split('/')
    const dir = join(site.root, 'bundles', name)
    if (name === 'stalled') return
    try {
      const manifest = JSON.parse(readFileSync(join(dir, 'package/package.json'), 'utf8'))
      const versions = { '1.0.0': { ...manifest, dist: { tarball: `${registry}${name}/${name}-1.0.0.tgz` } } }
      const listing = { name, versions, 'dist-tags': { latest: '1.0.0' }, time: { '1.0.0': '2020-01-01T00:00:00Z' } }
      res.end(file ? execFileSync('tar', ['czf', '-', 'package'], { cwd: dir }) : JSON.stringify(listing))
    } catch {
      res.writeHead(404).end('{}')
    }
  })
  await once(server.listen(0, '127.0.0.1').unref(), 'listening')
  server.on('connection', (socket) => socket.unref())
  const registry = `http://127.0.0.1:${(server.address() as AddressInfo).port}/`
  site.env.pnpm_config_registry = registry
  relink(site)
}

/** The home is a copy, whose lock file and store pnpm would look for in the wrong place. Links need neither. */
function relink(site: Site): void {
  const profile = join(site.dshHome, 'profiles/web')
  const [modules, moved] = [join(profile, 'node_modules'), join(site.root, 'linked')]
  const manifest = JSON.parse(readFileSync(join(profile, 'package.json'), 'utf8'))
  renameSync(modules, moved)
  mkdirSync(modules)
  rmSync(join(profile, 'pnpm-lock.yaml'))
  for (const name of Object.keys(manifest.dependencies)) {
    symlinkSync(join(moved, name), join(modules, name), 'junction')
    manifest.dependencies[name] = `link:${join(moved, name)}`
  }
  site.write(join(profile, 'package.json'), JSON.stringify(manifest))
}
