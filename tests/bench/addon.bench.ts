// The size of the addon that a user installs, and how long the longest texts that the parsers take keep them busy.
import { statSync } from 'node:fs'
import { join } from 'node:path'
import { OLD_HOST } from '../support/site.ts'
import { World } from '../support/world.ts'
import { report, timed } from './support.ts'

const LINES = {
  words: 'npx a ',
  brackets: '{"a":[',
  quotes: '"a \\" ',
  addresses: 'https://a.example/b?c=d&',
  yaml: '- a: ',
  semicolons: 'a;',
  backslashes: 'a\\',
}

const world = await new World(OLD_HOST).create()
try {
  const addon = join(world.site.packageDir(), `dist/toolroom.${process.platform}-${process.arch}.node`)
  report({ what: 'The addon', value: statSync(addon).size / 1e6, unit: 'MB', atMost: 20 })
  await world.boot()
  for (const [what, piece] of Object.entries(LINES)) {
    const paste = (bytes: number): Promise<number> =>
      timed(3, () => world.reply('mcp.preview', { text: piece.repeat(bytes / piece.length) }))
    const [small, large] = [await paste(1e5), await paste(1e6)]
    report({ what: `Pasting one line of 1 MB of ${what}`, value: large, unit: 'ms' })
    report({ what: '… over a tenth of it', value: large / Math.max(small, 10), unit: 'times', atMost: 12 })
  }
} finally {
  await world.destroy()
}
