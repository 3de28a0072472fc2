// The protocol's official suite: every client scenario of a dated revision, apart from elicitation.
import assert from 'node:assert/strict'
import { execFile, execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { test } from 'node:test'
import { toolsModules } from '../../../scripts/lib/hosts.mjs'
import { OLD_HOST } from '../../support/site.ts'
import { onHosts } from '../../support/world.ts'
import { ON_LOOPBACK } from './support.ts'

const SUITE = [...ON_LOOPBACK, join(toolsModules, '@modelcontextprotocol/conformance/dist/index.js')]
const DRIVER = `"${process.execPath}" "${join(import.meta.dirname, 'conformance-driver.mjs')}"`

const listed = execFileSync(process.execPath, [...SUITE, 'list', '--client'], { encoding: 'utf8' })
const scenarios = Array.from(listed.matchAll(/- (?!elicitation)(\S+) \[\d{4}-/g), ([, name]) => name)

onHosts('MCP conformance', { hosts: [OLD_HOST] }, (world) => {
  test('the suite has its 19 scenarios', () => assert.equal(scenarios.length, 19))

  for (const scenario of scenarios) {
    test(scenario, async () => {
      const { origin, headers } = world.host
      const options = {
        cwd: world.site.root,
        env: { ...world.site.env, TOOLROOM: JSON.stringify({ origin, headers }) },
      }
      const args = [...SUITE, 'client', '--command', DRIVER, '--scenario', scenario]
      const [failure, output] = await new Promise((done) =>
        execFile(process.execPath, args, options, (error, stdout, stderr) => done([error, stdout + stderr])),
      )
      assert.ok(!failure && / 0 failed, 0 warnings/.test(output), output.slice(-3000))
    })
  }
})
