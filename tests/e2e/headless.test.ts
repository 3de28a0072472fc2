import assert from 'node:assert/strict'
import { test } from 'node:test'
import { NEW_HOST, OLD_HOST, realServer } from '../support/site.ts'
import { serversOf, tarball, toolCall, World } from '../support/world.ts'

for (const version of [OLD_HOST, NEW_HOST]) {
  test(`installs in the headless profile, serves a run in the scene that it names, and lets it end (DSH ${version})`, async (t) => {
    const world = await new World(version).create()
    t.after(() => world.destroy())
    const { site, model } = world
    await site.install(tarball(), 'headless')
    await site.toolroom(
      'call',
      'mcp.save',
      JSON.stringify({ name: 'files', ...realServer('filesystem', site.workspace) }),
    )
    await site.toolroom('off', 'mcp', 'files')
    await site.toolroom('scene', 'save', 'coding', '--mcp', 'files')
    site.env.DSH_TOOLROOM_SCENE = 'coding'
    const path = site.write('workspace/note.txt', 'NOTE-TEXT')

    const { stdout } = await site.headless(`${toolCall('mcp__files__read_text_file', { path })}\nSAY finished`)
    const [first, second] = model.requests.filter(({ purpose }) => purpose === 'turn')
    assert.deepEqual(serversOf(first), ['files'])
    assert.match(second.texts.at(-1), /NOTE-TEXT/)
    assert.match(stdout, /finished/)
  })
}
