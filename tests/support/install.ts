// Installs the packed plugin into one template home per host. Each test starts from a copy.
import { rmSync } from 'node:fs'
import { NEW_HOST, OLD_HOST, Site } from './site.ts'
import { templateDir } from './world.ts'

await Promise.all(
  [OLD_HOST, NEW_HOST].map((version) => {
    rmSync(templateDir(version), { recursive: true, force: true })
    return new Site(version, templateDir(version)).install(process.argv[2]!)
  }),
)
