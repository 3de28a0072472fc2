// Builds `dist/`: the addon, the shim, the CLI's launcher and the browser half.
import { copyFileSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { installDevDependencies, root, run, runTool } from './run.mjs'

const dist = join(root, 'dist')

/**
 * @param {string} profile a Cargo profile
 * @param {() => Promise<unknown>} [generate] renews `index.d.ts` from the new addon, before the client is checked against it
 */
export async function build(profile, generate) {
  installDevDependencies()
  rmSync(dist, { recursive: true, force: true })
  mkdirSync(dist)
  buildAddon(profile)
  const esbuild = await import('esbuild')
  const common = { absWorkingDir: root, bundle: true, target: 'es2022', logLevel: /** @type {const} */ ('warning') }
  const entryPoints = { host: 'npm/host/index.ts', cli: 'npm/host/cli.ts' }
  await esbuild.build({ ...common, entryPoints, outdir: dist, platform: 'node', format: 'esm' })
  await generate?.()

  // esbuild checks no types, and they are what refuses an unknown string key or a text in only one language.
  runTool('tsc', ['--project', 'npm/client'])
  const { outputFiles } = await esbuild.build({
    ...common,
    entryPoints: ['npm/client/index.tsx'],
    outdir: dist,
    write: false,
    format: 'cjs',
    charset: 'utf8',
    minify: profile === 'release',
    external: ['react', 'react/jsx-runtime', 'react-dom'],
  })
  const [script, styles] = ['.js', '.css'].map((ending) => outputFiles.find(({ path }) => path.endsWith(ending))?.text)
  // The host loads one classic script per plugin, so the style sheet travels inside it.
  writeFileSync(
    join(dist, 'client.js'),
    `window.__ModuleLoader__.load({id:"dsh-toolroom",factory(require){const module={exports:{}},exports=module.exports,` +
      `TOOLROOM_STYLES=${JSON.stringify(styles)};\n${script}\nreturn module.exports}})\n`,
  )
}

/** @param {string} profile */
function buildAddon(profile) {
  // Asking for examples brings in the features that tests use, so that `cargo test` and this share all they compile.
  const targets = profile === 'dev' ? ['--workspace', '--lib', '--examples'] : ['--package', 'toolroom-napi']
  run('cargo', ['build', ...targets, '--profile', profile])
  const libraries = { win32: 'toolroom_napi.dll', darwin: 'libtoolroom_napi.dylib' }
  const library = libraries[/** @type {keyof typeof libraries} */ (process.platform)] ?? 'libtoolroom_napi.so'
  const target = resolve(root, process.env.CARGO_TARGET_DIR ?? 'target', profile === 'dev' ? 'debug' : profile)
  copyFileSync(join(target, library), join(dist, `toolroom.${process.platform}-${process.arch}.node`))
}
