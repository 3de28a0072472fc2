import type { LayerRef } from '../../../index.d.ts'
import type { Controller, MenuServices, MenuState } from './types.ts'

/** Our rows come up anyway if a source of the host's is this slow. */
const PATIENCE_MS = 1500
const OURS = 'toolroom'

/** One conversation's `/` menu. The host closes it on every pick and has no switches, so this works round both. */
export class HostMenu {
  readonly #controller: Controller
  readonly layer: LayerRef

  constructor({ inputTriggers, sessions }: MenuServices, id: string) {
    this.#controller = inputTriggers.sessionOf(sessions.scope(id))
    this.layer = { chat: id, workspace: sessions.list.getSnapshot().byId[id]?.cwd }
  }

  get state(): MenuState {
    return this.#controller.menu.getSnapshot()
  }

  /** Enter goes to the source that answers first. So ours answer only after the host's have had their turn. */
  afterHostRows(): Promise<void> {
    return this.#when(
      ({ open, groups }) =>
        !open ||
        groups.every(({ source, status }) => source.startsWith(OURS) || status === 'ready') ||
        groups.some(({ source, status, items }) => !source.startsWith(OURS) && status === 'ready' && items.length > 0),
    )
  }

  /** Call it during a pick. Once the host has closed the menu, it opens again with row `index` highlighted. */
  stayOpen(source: string, span: object, index: number): void {
    const hit = { ...this.state.hit, span }
    queueMicrotask(() => void this.#open(source, hit, index))
  }

  /** Has the open menu ask for its rows again. */
  redraw(source: string): void {
    const { hit, highlight } = this.state
    if (this.#controller.refreshOpenMenu) return this.#controller.refreshOpenMenu()
    this.#controller.dismiss()
    void this.#open(source, { ...hit }, highlight?.index ?? 0)
  }

  /** Told that its skills changed while it waits for them, the host would log an error and list none. */
  askAgainForSkills(): void {
    const { open, hit, groups } = this.state
    const isWaiting = open && groups.some(({ source, status }) => source === 'skill' && status === 'pending')
    if (!isWaiting) return
    if (this.#controller.refreshOpenMenu) return this.#controller.refreshOpenMenu()
    const sources = this.#controller.deps?.roster?.sources('/')
    if (hit && sources) this.#controller.fetchCandidates?.(hit, sources)
  }

  #open(source: string, hit: object, index: number): Promise<void> {
    this.#controller.toggleSource(source, hit)
    return this.#highlight(source, this.state.hit?.query, index)
  }

  async #highlight(source: string, query: string | undefined, index: number): Promise<void> {
    const isSameMenu = (): boolean => this.state.open && this.state.hit?.query === query
    await this.#when(
      ({ groups }) => !isSameMenu() || groups.some((group) => group.source === source && group.status === 'ready'),
    )
    if (!isSameMenu()) return
    if (this.#controller.hover) this.#controller.hover(source, index)
    else for (let row = 0; row < index; row++) this.#controller.arbitrate('down', false)

    // When its list of skills changes, as it does after one is switched, the host starts the menu afresh.
    const stop = this.#controller.menu.subscribe(() => {
      const { highlight } = this.state
      if (isSameMenu() && highlight) return void (index = highlight.index)
      stop()
      if (isSameMenu()) queueMicrotask(() => void this.#highlight(source, query, index))
    })
  }

  #when(holds: (state: MenuState) => boolean): Promise<void> {
    if (holds(this.state)) return Promise.resolve()
    return new Promise((resolve) => {
      const timer = setTimeout(finish, PATIENCE_MS)
      const stop = this.#controller.menu.subscribe(() => holds(this.state) && finish())
      function finish(): void {
        clearTimeout(timer)
        stop()
        resolve()
      }
    })
  }
}
