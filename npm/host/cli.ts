#!/usr/bin/env node
import { explainMissingAddon, loadAddon } from './addon.ts'

try {
  process.exitCode = loadAddon().runCli(process.argv.slice(2), { ...process.env })
} catch (cause) {
  console.error(explainMissingAddon(cause))
  process.exitCode = 1
}
