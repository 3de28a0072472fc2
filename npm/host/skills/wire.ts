// Serves and hides skills through the host's provider API.
import type { ServedSkill } from '../../../index.d.ts'
import { renewMenu } from '../compat/pages.ts'
import type { Agent } from '../compat/types.ts'
import { presetOf } from '../compat/presets.ts'
import { agentViews, SkillView } from '../conversation/skills.ts'
import { surely } from '../core.ts'
import type { Wiring } from '../wiring.ts'
import { hiding, serving } from './candidates.ts'
import { isInvocation, withArguments } from './invocation.ts'
import { Layers } from './layers.ts'
import {
  type Candidate,
  isAgent,
  type Lookup,
  type ScopeModule,
  PROVIDER,
  type SkillsContext,
} from '../compat/skills.ts'
import { Survey } from './survey.ts'

const DURING = 'the listing of skills'

export async function wireSkills(wiring: Wiring): Promise<void> {
  const scopes = await wiring.ctx.loader.import<ScopeModule>('@deepseek-ai/dsh-scope')
  wiring.ctx.inject(['skills'], (ctx) =>
    wiring.core.contain('start-up', () => serve(ctx as SkillsContext, wiring, scopes)),
  )
}

function serve(ctx: SkillsContext, { core, changes, conversations }: Wiring, scopes: ScopeModule): void {
  const layers = new Layers(ctx, scopes)
  const survey = new Survey(ctx, core, layers)
  const folderViews = new Map<string | undefined, SkillView>()
  const liveViews = (): [Agent, SkillView][] =>
    [...conversations.live.keys()].flatMap((agent) => (agentViews.has(agent) ? [[agent, agentViews.get(agent)!]] : []))

  function viewFor({ scope, cwd }: Lookup): SkillView {
    const view = isAgent(scope) ? agentViews.get(scope) : folderViews.get(cwd)
    if (view) return view
    const fresh = new SkillView(isAgent(scope) ? { session: scope.id } : { cwd }, layers.invalidate)
    if (isAgent(scope)) agentViews.set(scope, fresh)
    else folderViews.set(cwd, fresh)
    return fresh
  }

  /** A preset without the `skill` tool, such as `minimal`, cannot load one in any way. */
  const canLoad = (scope: object | undefined): boolean => ctx.tools.get('skill', layers.presetOf(scope)) !== undefined

  async function list(lookup: Lookup): Promise<Candidate[]> {
    const view = viewFor(lookup)
    const asked = core.contain(DURING, async () => {
      await Promise.all([conversations.live.get(lookup.scope as Agent)?.recorded(), survey.ofGlobalLayer()])
      return core.call('skill.serve', view.viewer)
    })
    const { hidden = [], served = [] } = (await view.answer(asked)) ?? {}
    return [...hidden.map(hiding), ...(canLoad(lookup.scope) ? served.map(serving) : [])]
  }

  async function get(candidate: Candidate, { cwd, scope }: Lookup): Promise<object | undefined> {
    const skill = candidate.locator as ServedSkill | undefined
    if (!skill) return undefined
    return core.contain('the loading of a skill', async () => {
      if (skill.file) {
        const loaded = await core.call('skill.load', { name: skill.name, file: skill.file })
        if (!loaded) return undefined
        return { ...candidate, content: loaded.content, resourceBase: { kind: 'directory', path: loaded.folder } }
      }
      const own = await ctx.skills.get(skill.name, {
        cwd,
        scope: skill.isGlobal ? layers.bareGlobal : layers.join(scope),
      })
      return own && { ...own, invocation: candidate.invocation }
    })
  }

  /** Resolves to the current fingerprint, unless it was asked for only in case of an edit and there is none. */
  async function recheck(view: SkillView, ifEdited = false): Promise<string | null> {
    const fingerprint = await core.call('skill.fingerprint', { ...view.viewer, ifEdited })
    if (fingerprint) await view.confirm(fingerprint)
    return fingerprint
  }

  const inMenu = new WeakMap<SkillView, string>()
  async function refreshMenus(): Promise<void> {
    for (const view of folderViews.values()) await recheck(view)
    const shown = liveViews().filter(([{ session }, view]) => session.header.origin !== 'subagent' && view.latest)
    if (shown.length === 0) return
    const menus = await core.call('skill.menus', { viewers: shown.map(([, view]) => view.viewer) })
    for (const [at, [agent, view]] of shown.entries()) {
      const [before, now] = [inMenu.get(view) ?? view.firstMenu, menus[at]!]
      inMenu.set(view, now)
      if (now === before) continue
      // The first list that is out of date empties the host's cache for all, so the others need no look.
      if (view.cached.size > 0) await recheck(view)
      const preset = presetOf(ctx, agent)
      if (preset) renewMenu(ctx, agent.id, preset)
    }
  }

  const mayBeEdited = (agent: Agent, step: number): boolean =>
    step === 1 && viewFor({ scope: agent }).cached.size > 0 && !core.check('skill.isUnedited', { session: agent.id })
  const isSurveyed = (agent: Agent): boolean => survey.covers(agent, conversations.live.get(agent)?.preset)
  const mayHaveOwn = (agent: Agent): boolean => survey.givenTo(agent).length > 0 && !layers.hasJoined(agent)

  async function beforeStep(agent: Agent, step: number): Promise<void> {
    if (!canLoad(agent)) return
    const view = viewFor({ scope: agent })
    if (mayBeEdited(agent, step)) await recheck(view, true)
    if (!isSurveyed(agent) && (await survey.ofAgent(agent, () => view.latest))) await recheck(view)
    if (mayHaveOwn(agent)) await hideOwn(agent, view)
  }

  /** The fingerprint of each agent's skills when none that is off was seen to get through. */
  const sealed = new WeakMap<SkillView, string | undefined>()
  async function hideOwn(agent: Agent, view: SkillView): Promise<void> {
    if (view.cached.size > 0 && sealed.has(view) && sealed.get(view) === view.latest?.fingerprint) return
    const { skills } = await ctx.skills.snapshot({ cwd: agent.session.header.cwd, scope: agent })
    const hidden = new Set(view.latest?.hidden)
    sealed.set(view, view.latest?.fingerprint)
    if (!skills.some(({ name, provider }) => provider !== PROVIDER && hidden.has(name))) return
    layers.joinAgent(agent, async (lookup) => (await list(lookup)).filter(({ locator }) => locator === undefined))
  }

  layers.start({ list, get })
  ctx.on('skills/change', () => {
    folderViews.clear()
    for (const [, view] of liveViews()) view.cached.clear()
    if (!layers.isOurChange) survey.forget()
  })
  // Joining now, while the host has only just mounted the preset, saves it a second scan.
  ctx.on('agent/created', ({ agent }) => void core.contain(DURING, () => layers.join(agent)))
  ctx.on(
    'agent/pre-step',
    async ({ agent, step }, next) => {
      const isReady = surely(() => isSurveyed(agent) && !mayHaveOwn(agent) && !mayBeEdited(agent, step))
      if (!isReady) await core.contain(DURING, () => beforeStep(agent, step))
      const decision = await next()
      if (decision.kind !== 'enter' || !decision.messages.some(isInvocation)) return decision
      const served = viewFor({ scope: agent }).latest?.served ?? []
      const messages = await core.contain('the loading of a skill', () =>
        withArguments(core, served, decision.messages),
      )
      return messages ? { ...decision, messages } : decision
    },
    { prepend: true },
  )
  ctx.on('agent/disposed', ({ agent }) => void core.contain(DURING, () => layers.leaveAgent(agent)))
  ctx.effect(() => changes.onCommit(() => core.contain(DURING, refreshMenus)))
  ctx.effect(() => () => liveViews().forEach(([agent]) => agentViews.delete(agent)))

  core.addTask('skills.survey', async () => {
    await survey.ofGlobalLayer()
    const listed = liveViews().find(([, view]) => view.cached.size > 0)
    if (listed && (await survey.ofAgent(listed[0], () => listed[1].latest))) await refreshMenus()
  })
  core.addTask('skills.read', async ({ name, isGlobal }) => {
    const scope = isGlobal ? layers.bareGlobal : layers.join(liveViews()[0]?.[0])
    return (await ctx.skills.get(name, { scope }))?.content ?? null
  })
}
