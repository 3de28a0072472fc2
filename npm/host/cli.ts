#!/usr/bin/env node
import { explainMissingAddon, loadAddon } from './addon.ts'

// Windows has no variable that names the language.
const { locale } = Intl.DateTimeFormat().resolvedOptions()

try {
  process.exitCode = loadAddon().runCli(process.argv.slice(2), { LANG: locale, ...process.env })
} catch (cause) {
  console.error(explainMissingAddon(cause, locale.slice(0, 2)))
  process.exitCode = 1
}
