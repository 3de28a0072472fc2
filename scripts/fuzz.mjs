// Fuzzes our own parsers with cargo-fuzz. Corpora and findings go to `.work/fuzz/`.
//
//   npm run fuzz -- [seconds for each] [parsers…]
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { installOnce, root, run } from './lib/run.mjs'

/** The files that each corpus starts from. */
const SEEDS = {
  mcp: 'crates/core/fixtures/mcp',
  frontmatter: 'crates/core/fixtures/skills',
  transcript: 'crates/core/fixtures/transcripts',
  pack: 'crates/fuzz/fixtures/pack',
  patch: 'crates/fuzz/fixtures/patch',
  plugin: 'crates/fuzz/fixtures/plugin',
}

/** Most of the speed of a release build in a fraction of its time, and with symbols to read a crash by. */
const QUICK_BUILD = {
  CARGO_PROFILE_RELEASE_OPT_LEVEL: '1',
  CARGO_PROFILE_RELEASE_LTO: 'false',
  CARGO_PROFILE_RELEASE_STRIP: 'false',
}

const tool = join(root, '.hosts', 'fuzz')
const install = ['install', '--locked', '--debug', 'cargo-fuzz@0.13.2']
installOnce(tool, install.join(), () => run('cargo', [...install, '--root', tool]))

const [seconds = '60', ...wanted] = process.argv.slice(2)
const work = join(root, '.work', 'fuzz')
for (const [parser, seeds] of Object.entries(SEEDS)) {
  if (wanted.length > 0 && !wanted.includes(parser)) continue
  mkdirSync(join(work, parser), { recursive: true })
  // The core has no unsafe code, so it runs without a sanitizer, which also lets a stable compiler build it.
  const build = ['--fuzz-dir=crates/fuzz', '--features=libfuzzer-sys', '--sanitizer=none', '--codegen-units=16']
  const limits = [
    `-max_total_time=${seconds}`,
    '-max_len=8192',
    '-timeout=20',
    '-rss_limit_mb=1024',
    '-verbosity=0',
    '-print_funcs=0',
  ]
  const output = ['-print_final_stats=1', `-artifact_prefix=${join(work, `${parser}-`)}`]
  const args = ['run', ...build, 'parsers', join(work, parser), seeds, '--', ...limits, ...output]
  run(join(tool, 'bin', 'cargo-fuzz'), args, {
    env: { ...process.env, FUZZ_PARSER: parser, DSH_HOME: join(work, 'home'), ...QUICK_BUILD },
  })
}
