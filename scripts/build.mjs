// A development build, and the files that are generated from it.
import { build } from './lib/build.mjs'
import { generate } from './lib/generate.mjs'

await build('dev', () => generate({ check: false }))
