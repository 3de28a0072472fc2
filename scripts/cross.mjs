// Checks the Windows and macOS builds from Linux x64. Toolchains go to `.hosts/cross/`.
//
//   npm run cross -- [windows] [macos] [wine]
//
// All need `micromamba`. `wine` also needs Debian's gcc-mingw-w64-x86-64-win32, wine64 and wine.
import { mkdirSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { installOnce, root, run } from './lib/run.mjs'

const dir = join(root, '.hosts', 'cross')
const rust = join(dir, 'rust')
/** The nearest version for which conda-forge has all three standard libraries. */
const RUST = '1.96.0'
const PACKAGES = ['rust', 'rust-src', 'rust-std-x86_64-pc-windows-msvc', 'rust-std-aarch64-apple-darwin']
const env = {
  ...process.env,
  PATH: [process.env.PATH, join(rust, 'bin')].join(delimiter),
  RUSTC: join(rust, 'bin', 'rustc'),
  CARGO_TARGET_DIR: join(dir, 'target'),
}

/**
 * @param {string[]} args
 * @param {Record<string, string>} variables
 */
function cargo(args, variables) {
  run(join(rust, 'bin', 'cargo'), args, { env: { ...env, ...variables } })
}

/**
 * A type check links nothing, so the C parts of our dependencies are "compiled" by a program that does nothing.
 * @param {string} target
 */
function typeCheck(target) {
  const noop = join(root, 'scripts', 'cross', 'empty-compiler.sh')
  const suffix = target.replaceAll('-', '_')
  cargo(['check', '--workspace', '--all-targets', '--target', target], {
    [`CC_${suffix}`]: noop,
    [`AR_${suffix}`]: noop,
    [`CARGO_TARGET_${suffix.toUpperCase()}_RUSTFLAGS`]: '-D warnings',
    SDKROOT: '/',
  })
}

function testInWine() {
  const prefix = join(dir, 'wine')
  const wine = { WINEPREFIX: prefix, WINEDEBUG: '-all', LANG: 'C.UTF-8' }
  installOnce(prefix, 'win10', () => {
    run('wineboot', ['-i'], { env: { ...env, ...wine } })
    run('wine', ['winecfg', '-v', 'win10'], { env: { ...env, ...wine } })
    const dll = join(prefix, 'drive_c', 'windows', 'system32', 'bcryptprimitives.dll')
    run('x86_64-w64-mingw32-gcc', ['-shared', '-o', dll, 'scripts/cross/random.c', '-ladvapi32'])
  })
  // Wine makes up a folder's access list from its mode, which must be as private as a Windows profile.
  process.umask(0o077)
  // Wine adds the parent folder's access list even to a protected one, makes no junctions and has no git.
  const needWindows = [
    'inherits_no_access',
    '_linked_',
    'a_link_loop',
    'through_a_link',
    'personas_are_found_wherever',
    'a_repository_needs_one_consent',
  ]
  const needGit = [
    'a_repository_is_read',
    'a_probe_of_real_git',
    'a_tool_is_announced',
    'skill::tests::git',
    'a_permalink_is_read',
    'a_renamed_skill_takes_its_repository',
    'a_catalogue_that_fails',
    'skills_and_bundles_come_from_git',
  ]
  const skipped = [...needWindows, ...needGit].flatMap((name) => ['--skip', name])
  const filters = [...skipped, ...(process.env.TEST_FILTER?.split(' ') ?? [])]
  // conda-forge has no standard library for this target, so it is built from source.
  cargo(
    ['test', '-Zbuild-std', '-p', 'toolroom-core', '--lib', '--target', 'x86_64-pc-windows-gnu', '--', ...filters],
    {
      ...wine,
      RUSTC_BOOTSTRAP: '1',
      CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER: 'wine',
    },
  )
}

const CHECKS = {
  windows: () => typeCheck('x86_64-pc-windows-msvc'),
  macos: () => typeCheck('aarch64-apple-darwin'),
  wine: testInWine,
}

mkdirSync(dir, { recursive: true })
const specs = PACKAGES.map((name) => `${name}=${RUST}`)
installOnce(rust, specs.join(), () => run('micromamba', ['create', '-qy', '-p', rust, '-c', 'conda-forge', ...specs]))
const wanted = process.argv.slice(2)
for (const [name, check] of Object.entries(CHECKS)) if (wanted.length === 0 || wanted.includes(name)) check()
