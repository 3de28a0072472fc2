// Runs on `npm pack` and on an install from git.
import { build } from './lib/build.mjs'

await build(process.env.TOOLROOM_PROFILE ?? 'release')
