// How each operation is called. The type lets none be left out.
import { existsSync } from 'node:fs'
import { DatabaseSync } from 'node:sqlite'
import type { Args, ErrorCode, OpName, Upload, Value } from '../../../index.d.ts'
import { writeClaudePlugin } from '../../support/claude-plugin.ts'
import { LATIN, writeTranscript } from '../sessions/corpus.ts'
import { type Home, range, SERVER, skillText, words } from './home.ts'

export interface Run {
  home: Home
  call: Home['world']['call']
  /** A name that nothing has had yet. */
  name: string
  /** The live conversation. */
  layer: { session: string }
}

export interface Case<Op extends OpName> {
  /** A click waits for it; it is bulk work; or it waits for another program, or for a hash that is slow on purpose. */
  pace: 'click' | 'bulk' | 'waits'
  /** Prepares what the call needs, which is not timed. */
  args(run: Run): Args<Op> | Promise<Args<Op>>
  /** Leaves the home as it was. */
  after?(run: Run, value: Value<Op>): unknown
  /** Where the real thing needs an outside service or a damaged home, its refusal is timed. */
  refusal?: ErrorCode
}

/** The shim's own operations cannot be called over HTTP. They are timed as part of a boot, a turn or a tool call. */
export const INTERNAL = 'internal'
export const TOKEN = 'a-long-token-for-the-benchmark'

type More<Op extends OpName> = Pick<Case<Op>, 'after' | 'refusal'>
const paced =
  (pace: Case<OpName>['pace']) =>
  <Op extends OpName>(
    args: NoInfer<Case<Op>['args']> = () => ({}) as Args<Op>,
    more: NoInfer<More<Op>> = {},
  ): Case<Op> => ({
    pace,
    args,
    ...more,
  })
const [click, bulk, waits] = [paced('click'), paced('bulk'), paced('waits')]

const WORD = LATIN[150]!
const inLayer = ({ layer }: Run) => ({ layer })
const undo = { after: ({ call }: Run) => call('history.undo', {}) }
const upload = (name: string, text: string): Upload => ({ name, base64: Buffer.from(text).toString('base64') })
const pasted = ({ name }: Run) => ({ text: JSON.stringify({ mcpServers: { [name]: SERVER } }) })
const nameOnly = ({ name }: Run) => ({ name })
const first = (kind: string) => () => ({ name: `${kind}-0` })

/** Prepares with one call, and goes on with `args`. */
function after<Op extends OpName, T>(op: Op, before: (run: Run) => Args<Op>, args: (run: Run) => T) {
  return (run: Run): Promise<T> => run.call(op, before(run)).then(() => args(run))
}
const withText = ({ name }: Run) => ({ name, description: 'About it', body: words(1, 200) })
const withServer = <T>(args: (run: Run) => T) => after('mcp.save', ({ name }) => ({ name, ...SERVER }), args)
const withPreset = <T>(args: (run: Run) => T) => after('preset.save', withText, args)
const withToken = <T>(args: () => T) => after('access.set', () => ({ token: TOKEN }), args)
const inScene = <T>(args: (run: Run) => T) => after('scene.enter', ({ layer }) => ({ name: 'scene-1', layer }), args)
const leave = { after: ({ call, layer }: Run) => call('scene.leave', { layer }) }
const dropServer = { after: ({ call, name }: Run) => call('mcp.remove', { name }) }
const dropToken = { after: ({ call }: Run) => call('access.remove', { current: TOKEN }) }
const unapply = { after: ({ call }: Run) => call('preset.unapply') }
const catalog = ({ name }: Run) => ({ url: `http://127.0.0.1:9/${name}`, format: 'mcp-registry' as const })
const dropCatalog = { after: (run: Run) => run.call('catalogSource.remove', { url: catalog(run).url }) }

async function binned({ call, name }: Run): Promise<string> {
  await call('memory.save', { scene: 'global', name, body: 'Gone' })
  await call('memory.remove', { id: `global/${name}` })
  return (await call('bin.list', { limit: 1 })).items[0]!.id
}

function skillFolder({ home, name }: Run): { path: string } {
  for (const n of range(home.count(900))) home.write(`${name}/${name}-${n}/SKILL.md`, skillText(`${name}-${n}`, n))
  return { path: home.path(name) }
}

async function addSource({ home, call, name }: Run): Promise<{ key: string }> {
  home.write(`${name}/${name}/SKILL.md`, skillText(name, 1))
  await call('skillSource.add', { path: home.path(name) })
  return { key: (await call('skillSource.list', {})).items.find(({ path }) => path === home.path(name))!.key }
}

async function pack({ home, call, name }: Run): Promise<{ path: string }> {
  await call('pack.export', { scene: 'scene-1', path: home.path(`${name}.zip`) })
  return { path: home.path(`${name}.zip`) }
}

async function project({ home, call, name }: Run) {
  home.write(`${name}/.mcp.json`, JSON.stringify({ mcpServers: { [name]: SERVER } }))
  await call('pack.export', { scene: 'scene-1', path: home.path(`${name}/.dsh/scene`) })
  return { layer: { workspace: home.path(name) } }
}

function transcript({ home, name }: Run): string {
  const path = home.write(`transcripts/${name}.jsonl`, '')
  writeTranscript(path, home.count(2_000_000), true)
  return path
}

/** A review would come only after the conversation has been quiet for minutes. */
function proposal({ home, name }: Run): string {
  const note = { name, text: `We use ${name}.`, quote: name, conversation: home.session, at: Date.now() }
  const value = { ...note, project: home.path('workspace'), replaces: null, isRejected: false }
  const database = new DatabaseSync(home.path('dsh/toolroom/state.db'), { timeout: 10_000 })
  database.prepare("INSERT INTO records VALUES ('proposal', ?, ?)").run(name, JSON.stringify(value))
  database.close()
  return name
}

const inPatch =
  <T>(args: (run: Run) => T) =>
  async (run: Run): Promise<T> => {
    await withServer(nameOnly)(run)
    await run.call('mcp.move', { name: run.name, to: 'profile' })
    return args(run)
  }

let sessionsUsed = 0
const oldSession = ({ home }: Run) => ({ ids: [`session-${home.count(3000) - 1 - (sessionsUsed++ % 9)}`] })
const someSessions = ({ home }: Run) => ({ ids: range(home.count(100)).map((n) => `session-${n * 2}`) })
const archived = async (run: Run) => {
  const args = oldSession(run)
  await run.call('session.archive', args)
  return args
}

/** In the order in which they run: what changes the home for good comes last. */
export const CASES: { [Op in OpName]: Case<Op> | typeof INTERNAL } = {
  'access.get': click(),
  'access.remove': waits(withToken(() => ({ current: TOKEN }))),
  'access.set': waits(() => ({ token: TOKEN }), dropToken),
  'access.signIn': waits(
    withToken(() => ({ token: TOKEN })),
    dropToken,
  ),
  'access.switch': waits(
    withToken(() => ({ on: false, current: TOKEN })),
    dropToken,
  ),
  'approval.set': click(() => ({ ids: ['server-0/tool_1'], rule: 'ask' }), undo),
  'bin.list': click(),
  'bin.purge': click(async (run) => ({ ids: [await binned(run)] })),
  'bin.restore': click(async (run) => ({ id: await binned(run) })),
  'budget.set': click(({ layer }) => ({ layer, tokens: 9000 }), undo),
  'bundle.list': click(),
  'bundle.remove': click(async ({ home, call, name }) => {
    writeClaudePlugin(home.world.site, name)
    await call('import.apply', { path: home.path(name) })
    return { name: (await call('bundle.list', {})).items[0]!.name }
  }),
  'catalog.search': click(() => ({ query: 'postgres' })),
  'catalogSource.add': click(catalog, dropCatalog),
  'catalogSource.list': click(),
  'catalogSource.remove': click(after('catalogSource.add', catalog, (run) => ({ url: catalog(run).url }))),
  'catalogSource.switch': click(
    after('catalogSource.add', catalog, (run) => ({ url: catalog(run).url, on: false })),
    dropCatalog,
  ),
  'chat.chip': click(inLayer),
  'chat.get': click(),
  'chat.set': click(() => ({ chip: false }), undo),
  'cli.list': click(inLayer),
  'cli.probe': waits(() => ({ name: 'git' })),
  'cli.remove': click(after('cli.save', nameOnly, nameOnly)),
  'cli.save': click(nameOnly, undo),
  'command.list': click(),
  'command.resume': click(({ layer }) => layer),
  'command.run': click(({ layer }) => ({ ...layer, name: 'scene', input: 'scene-1' }), leave),
  'context.costs': click(({ layer }) => ({ layer, kind: 'skill' })),
  'context.get': click(inLayer),
  'context.total': click(inLayer),
  'context.trim': click(({ layer }) => ({ layer, kind: 'memories' })),
  'conversation.begin': INTERNAL,
  'conversation.close': INTERNAL,
  'conversation.context': INTERNAL,
  'conversation.hasContext': INTERNAL,
  'conversation.hasPlan': INTERNAL,
  'conversation.open': INTERNAL,
  'conversation.plan': INTERNAL,
  'conversation.sweep': INTERNAL,
  doctor: bulk(),
  'doctor.report': bulk(),
  'eject.preview': bulk(),
  find: click(({ layer }) => ({ layer, query: WORD })),
  'folder.list': click(({ home }) => ({ path: home.path('team-skills') })),
  'health.dismiss': click(),
  'health.get': click(),
  'health.holdBack': INTERNAL,
  'health.report': INTERNAL,
  'health.startAfresh': click(undefined, { refusal: 'args.invalid' }),
  'history.list': click(() => ({ limit: 50 })),
  'history.undo': click(after('skill.save', withText, () => ({}))),
  'host.copies': INTERNAL,
  'host.get': click(),
  'host.start': INTERNAL,
  'import.apply': bulk(skillFolder, undo),
  'import.plan': bulk(skillFolder),
  'import.preview': bulk(skillFolder),
  'injection.get': click(),
  'injection.preset': INTERNAL,
  'injection.set': click(() => ({ forced: true }), undo),
  'job.cancel': click(({ name }) => ({ id: name })),
  'job.get': click(({ name }) => ({ id: name })),
  'layer.get': click(inLayer),
  'layer.list': click(),
  'layer.lock': click(inLayer, { after: ({ call, layer }) => call('layer.unlock', { layer }) }),
  'layer.pin': click(({ layer }) => ({ layer, pinned: true }), undo),
  'layer.unlock': click(after('layer.lock', inLayer, inLayer)),
  'learning.review': INTERNAL,
  'learning.wait': INTERNAL,
  'log.clear': click(),
  'log.list': click(),
  'mcp.approve': INTERNAL,
  'mcp.archive': click(() => ({ names: ['server-1'], archived: true }), undo),
  'mcp.call': waits(() => ({ name: 'server-0', tool: 'tool_1' })),
  'mcp.connect': INTERNAL,
  'mcp.diagnose': INTERNAL,
  'mcp.disableRow': waits(
    inPatch(({ name }) => ({ name, disabled: true })),
    dropServer,
  ),
  'mcp.dismissChanges': click(first('server')),
  'mcp.export': click(),
  'mcp.hostRows': INTERNAL,
  'mcp.import': click(pasted, undo),
  'mcp.list': click(inLayer),
  'mcp.log': click(first('server')),
  'mcp.move': waits(
    withServer(({ name }) => ({ name, to: 'profile' })),
    dropServer,
  ),
  'mcp.offer': INTERNAL,
  'mcp.preview': click(pasted),
  'mcp.prompt': waits(() => ({ name: 'server-0', prompt: 'greet' })),
  'mcp.readOnly': click(() => ({ name: 'server-1', readOnly: true }), undo),
  'mcp.remove': click(first('server'), undo),
  'mcp.rename': click(({ name }) => ({ name: 'server-1', to: name }), undo),
  'mcp.report': INTERNAL,
  'mcp.restart': waits(({ layer }) => ({ name: 'server-0', layer })),
  'mcp.reveal': waits(withToken(first('server')), dropToken),
  'mcp.review': INTERNAL,
  'mcp.save': click(({ name }) => ({ name, ...SERVER }), undo),
  'mcp.signIn': click(first('server'), { refusal: 'mcp.invalid' }),
  'mcp.signOut': click(first('server')),
  'mcp.start': INTERNAL,
  'mcp.stop': waits(({ layer }) => ({ name: 'server-3', layer })),
  'mcp.test': waits(first('server')),
  'mcp.tools': click(({ layer }) => ({ name: 'server-0', layer })),
  'mcp.watch': INTERNAL,
  'memory.cleanUp': click(
    after(
      'memory.save',
      ({ name }) => ({ scene: 'global', name, body: 'Old' }),
      ({ name }) => ({ remove: [`global/${name}`] }),
    ),
  ),
  'memory.export': click(() => ({ ids: ['global/note-0'] })),
  'memory.get': click(() => ({ id: 'global/note-0' })),
  'memory.import': bulk(
    ({ home, name }) => ({
      scene: 'scene-1',
      files: range(home.count(500)).map((n) => upload(`${name}-${n}.md`, words(n, 60))),
    }),
    undo,
  ),
  'memory.list': click(inLayer),
  'memory.order': click(() => ({ id: 'global/note-50', before: 'global/note-0' }), undo),
  'memory.remove': click(() => ({ id: 'global/note-0' }), undo),
  'memory.save': click(({ name }) => ({ scene: 'global', name, body: words(1, 60) }), undo),
  'menu.get': click(inLayer),
  'menu.list': click(({ layer }) => ({ layer, kind: 'skill', query: 'skill-1' })),
  'menu.pick': click(({ layer }) => ({ layer, kind: 'skill', id: 'skill-1', on: false }), undo),
  'migrate.apply': bulk(({ home, name }) => {
    home.write('home/.cursor/mcp.json', JSON.stringify({ mcpServers: { [name]: { command: name } } }))
    return { agents: true }
  }, undo),
  'migrate.offer': click(),
  'migrate.dismiss': click(),
  'migrate.preview': bulk(() => ({ agents: true })),
  'modelTool.call': INTERNAL,
  'modelTool.clashes': click(),
  'modelTool.describe': click(),
  'modelTool.list': click(inLayer),
  'modelToolSet.apply': click(({ layer }) => ({ name: 'all', layer }), undo),
  'modelToolSet.list': click(),
  'modelToolSet.remove': click(after('modelToolSet.save', ({ name }) => ({ name, tools: [] }), nameOnly)),
  'modelToolSet.save': click(({ name }) => ({ name, tools: ['mcp_manager_list'] }), undo),
  'onDemand.fetch': INTERNAL,
  'onDemand.search': INTERNAL,
  'ops.describe': bulk(),
  'pack.apply': bulk(pack),
  'pack.export': bulk(() => ({ scene: 'scene-1' })),
  'pack.preview': bulk(pack),
  'patch.backups': click(),
  'patch.restore': waits(async ({ call }) => ({ id: (await call('patch.backups', {})).items.at(-1)!.id })),
  'patch.clean': click(),
  'patch.profile': INTERNAL,
  'persona.choices': click(),
  'persona.unknownTools': click(() => ({ names: ['read', 'gerp', 'mcp__nobody__*'], offered: [] })),
  'persona.confirm': click(() => ({ name: 'persona-0', equipment: {} })),
  'persona.export': click(() => ({ names: ['persona-0'] })),
  'persona.find': click(({ name }) => ({ files: [upload(`${name}.md`, skillText(name, 1))] })),
  'persona.get': click(first('persona')),
  'persona.import': click(({ name }) => ({ personas: [{ name, markdown: skillText(name, 1) }] }), undo),
  'persona.list': click(inLayer),
  'persona.remove': click(first('persona'), undo),
  'persona.run': click(() => ({ agent: 'persona-0', task: 'SAY ok' }), { refusal: 'persona.no-parent' }),
  'persona.runs': click(({ layer }) => layer),
  'persona.save': click(withText, undo),
  'persona.stop': click(({ layer, name }) => ({ ...layer, id: name }), { refusal: 'persona.missing' }),
  'plugin.add': click(() => ({ package: '--no-package' }), { refusal: 'args.invalid' }),
  'plugin.list': click(),
  'plugin.switch': click(({ name }) => ({ id: name, on: false }), { refusal: 'plugin.missing' }),
  'preset.apply': click(withPreset(nameOnly), unapply),
  'preset.get': click(withPreset(nameOnly)),
  'preset.list': click(inLayer),
  'preset.remove': click(withPreset(nameOnly)),
  'preset.restoreBackup': click(async (run) => {
    run.home.write('dsh/AGENTS.md', run.name)
    await run.call('preset.apply', await withPreset(nameOnly)(run))
    return { at: (await run.call('preset.status')).backups[0]!.at }
  }),
  'preset.save': click(withText, undo),
  'preset.status': click(),
  'preset.unapply': click(async (run) => run.call('preset.apply', await withPreset(nameOnly)(run)).then(() => ({}))),
  'preset.use': click(
    withPreset(({ layer, name }) => ({ layer, name })),
    undo,
  ),
  'project.list': click(),
  'project.move': click(async ({ home, call, name }) => {
    const [from, to] = ['from', 'to'].map((end) => home.path(`${name}/${end}`)) as [string, string]
    for (const end of ['from', 'to']) home.write(`${name}/${end}/file`, '')
    await call('memory.save', { scene: '_project', layer: { workspace: from }, name, body: 'Moves' })
    return { from, to }
  }),
  'projectPack.accept': bulk(async (run) => {
    const args = await project(run)
    return { ...args, digest: (await run.call('projectPack.preview', args)).digest }
  }, undo),
  'projectPack.decline': click(project),
  'projectPack.get': click(project),
  'projectPack.preview': bulk(project),
  'proposal.keep': click((run) => ({ id: proposal(run) })),
  'proposal.list': click(),
  'proposal.reject': click((run) => ({ ids: [proposal(run)] })),
  'quickPrompt.list': click(inLayer),
  'quickPrompt.remove': click(after('quickPrompt.save', withText, nameOnly)),
  'quickPrompt.save': click(withText, undo),
  recall: click(({ layer }) => ({ layer, query: words(3, 8), allProjects: true })),
  'recall.read': INTERNAL,
  'repository.accept': click(async (run) => {
    const args = await project(run)
    return { ...args, digest: (await run.call('repository.preview', args)).digest }
  }, undo),
  'repository.decline': click(project),
  'repository.follow': INTERNAL,
  'repository.get': click(project),
  'repository.preview': click(project),
  'scene.capture': click(({ name, layer }) => ({ name, layer }), undo),
  'scene.carry': click(
    inScene(({ layer, name }) => ({ from: layer.session, to: name })),
    leave,
  ),
  'scene.duplicate': click(({ name }) => ({ name: 'scene-1', to: name }), undo),
  'scene.enter': click(({ layer }) => ({ name: 'scene-1', layer }), leave),
  'scene.follow': click(inScene(inLayer)),
  'scene.keep': click(
    async (run) => {
      await inScene(inLayer)(run)
      await run.call('switch.set', { layer: run.layer, kind: 'skill', ids: ['skill-0'], state: 'on' })
      return inLayer(run)
    },
    { after: (run) => undo.after(run).then(() => leave.after(run)) },
  ),
  'scene.leave': click(inScene(inLayer)),
  'scene.list': click(),
  'scene.missing': click(inScene(inLayer), leave),
  'scene.preview': click(({ layer }) => ({ name: 'scene-1', layer })),
  'scene.remove': click(() => ({ name: 'scene-2', vacate: true }), undo),
  'scene.rename': click(({ name }) => ({ name: 'scene-2', to: name }), undo),
  'scene.reset': click(inScene(inLayer), leave),
  'scene.save': click(({ name }) => ({ name: 'scene-2', description: name })),
  'scene.vacate': click(() => ({ name: 'scene-2' }), undo),
  search: click(() => ({ query: WORD })),
  'session.archive': click(oldSession),
  'session.delete': click(archived),
  'session.discover': click(),
  'session.dropUploads': click(async ({ call }) => ({
    ids: [(await call('session.upload', { piece: upload('a.jsonl', '{}') })).id],
  })),
  'session.export': bulk((run) => ({ ...someSessions(run), zip: true })),
  'session.exportTo': bulk((run) => ({ ...someSessions(run), folder: run.home.path(run.name) })),
  'session.get': click(() => ({ id: 'session-0' })),
  'session.import': bulk((run) => ({ paths: [transcript(run)], workspace: run.home.path('workspace') })),
  'session.index': bulk(),
  'session.list': click(() => ({ limit: 100 })),
  'session.previewImport': bulk((run) => ({ path: transcript(run) })),
  'session.projects': click(),
  'session.register': click(({ home }) => ({ project: home.path('workspace') })),
  'session.restore': click(archived),
  'session.upkeep': INTERNAL,
  'session.upload': click(() => ({ piece: upload('a.jsonl', words(1, 20_000)) })),
  'settings.get': click(),
  'settings.set': click(() => ({ memoryBudgetBytes: 100_000 }), undo),
  'skill.check': click(),
  'skill.copy': click(() => ({ name: 'skill-1' }), undo),
  'skill.export': bulk(({ home }) => ({ names: range(home.count(900)).map((n) => `skill-${n}`) })),
  'skill.fingerprint': INTERNAL,
  'skill.get': click(first('skill')),
  'skill.import': bulk(skillFolder, undo),
  'skill.isUnedited': INTERNAL,
  'skill.list': click(inLayer),
  'skill.load': INTERNAL,
  'skill.menus': INTERNAL,
  'skill.prefer': click(() => ({ name: 'skill-1', source: 'dsh' })),
  'skill.remove': click(first('skill'), undo),
  'skill.report': INTERNAL,
  'skill.save': click(withText, undo),
  'skill.serve': INTERNAL,
  'skill.tag': click(({ name }) => ({ name: 'skill-0', tags: [name] })),
  'skill.update': click(() => ({ name: 'skill-0', commit: '0'.repeat(40) }), { refusal: 'skill.not-git' }),
  'skillSource.add': click(({ home, name }) => {
    home.write(`${name}/${name}/SKILL.md`, skillText(name, 1))
    return { path: home.path(name) }
  }, undo),
  'skillSource.list': click(inLayer),
  'skillSource.remove': click(async (run) => ({ ...(await addSource(run)), forget: true })),
  'skillSource.restore': click(async (run) => {
    const args = await addSource(run)
    await run.call('skillSource.remove', args)
    return args
  }),
  'snapshot.export': bulk(({ home }) => ({ path: home.path('snapshot.zip') })),
  'snapshot.exportWithSecrets': bulk(
    withToken(() => ({})),
    dropToken,
  ),
  'switch.block': click(() => ({ kind: 'skill', ids: ['skill-0'], blocked: true }), undo),
  'switch.list': click(({ layer }) => ({ layer, kind: 'mcp-tool' })),
  'switch.set': click(({ layer }) => ({ layer, kind: 'skill', ids: ['skill-0'], state: 'off' }), undo),
  'switch.widen': click(({ layer }) => ({ layer, kind: 'skill', ids: ['skill-0'], state: 'off' }), undo),
  'update.check': click(),
  'usage.record': INTERNAL,
  'usage.request': INTERNAL,
  'snapshot.apply': bulk(async ({ home, call }) => {
    const path = home.path('snapshot.zip')
    if (!existsSync(path)) await call('snapshot.export', { path })
    return { path }
  }),
  'eject.apply': bulk(),
}
