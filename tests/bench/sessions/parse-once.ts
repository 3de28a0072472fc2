// Reads one transcript in a process of its own, and prints the time, the memory that it added and the prompts found.
//
//   node parse-once.ts <transcript> [the installed addon]
import { createReadStream } from 'node:fs'
import { createRequire } from 'node:module'
import { createInterface } from 'node:readline'

const [path, addon] = process.argv.slice(2) as [string, string?]
const core = addon && new (createRequire(import.meta.url)(addon).Core)({ ...process.env })

async function withToolroom(): Promise<number> {
  const request = Buffer.from(JSON.stringify({ op: 'session.previewImport', args: { path } }))
  const reply = await core.call([request], '{"actor":"cli"}')
  return JSON.parse(reply).value.userTurns
}

async function withReadline(): Promise<number> {
  let turns = 0
  for await (const line of createInterface({ input: createReadStream(path), crlfDelay: Infinity })) {
    if (typeof JSON.parse(line).message.content === 'string') turns++
  }
  return turns
}

const [rss, start] = [process.memoryUsage.rss(), performance.now()]
const turns = await (core ? withToolroom() : withReadline())
const ms = performance.now() - start
console.log(JSON.stringify({ ms, turns, megabytes: (process.resourceUsage().maxRSS * 1024 - rss) / 1e6 }))
