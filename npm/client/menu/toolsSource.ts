// The "Tools" section of the `/` menu.
import { HostMenu } from './HostMenu.ts'
import { Listing } from './Listing.ts'
import { domainRows, itemRows, type Path, PATHS } from './rows.tsx'
import { strings } from './strings.ts'
import { menuTop } from './top.ts'
import type { MenuServices, Source } from './types.ts'

const NAME = 'toolroom-tools'

/** Reads `mcp:fil` as the domain and the filter. A Chinese keyboard types the wide colon. */
export function drilled(query: string): { path: Path; filter: string } | undefined {
  const [, path = '', filter = ''] = /^([a-z]+)[:：](\S*)$/.exec(query) ?? []
  return Object.hasOwn(PATHS, path) ? { path: path as Path, filter } : undefined
}

export function toolsSource(services: MenuServices): Source & { reload(): void } {
  /** The domain that is on screen. Its rows are served from here while a pick keeps the menu open. */
  let shown: { menu: HostMenu; sessionId: string; query: string; listing: Listing; isKept: boolean } | undefined
  const isOnScreen = (): boolean => shown?.menu.state.open === true && shown.menu.state.hit?.query === shown.query

  function redraw(listing: Listing): void {
    if (shown?.listing !== listing || !isOnScreen()) return
    shown.isKept = true
    shown.menu.redraw(NAME)
  }

  return {
    trigger: '/',
    name: NAME,
    // After the host's commands, and before what may be a very long list of skills.
    order: 1,
    showGroupTitle: false,
    reload: () => void (isOnScreen() && shown?.listing.reload()),

    async candidates({ sessionId }, request) {
      const [{ query }, isNewer] = [request, 'drilled' in request]
      const [menu, inside] = [new HostMenu(services, sessionId), drilled(query)]
      if (inside && shown?.isKept && shown.sessionId === sessionId && shown.query === query) {
        shown.isKept = false
        return itemRows(inside.path, inside.filter, shown.listing, isNewer)
      }
      const { domains } = await menuTop(menu.layer)
      if (!inside || domains.length === 0) return menu.afterHostRows().then(() => domainRows(domains, query, isNewer))
      const args = { layer: menu.layer, kind: PATHS[inside.path], query: inside.filter }
      const listing: Listing = new Listing(args, () => redraw(listing))
      await listing.load()
      if (!request.signal.aborted) shown = { menu, sessionId, query, listing, isKept: false }
      return itemRows(inside.path, inside.filter, listing, isNewer)
    },

    header(_, { query }) {
      const path = drilled(query)?.path
      if (!path) return undefined
      return [
        { label: strings.now('tools'), value: '/tools' },
        { label: strings.now(path), value: `/${path}:`, current: true },
      ]
    },

    onPick({ candidate: { value }, span }) {
      if (value === '') return { text: '' }
      if (value.startsWith('/')) return { text: value, continue: true }
      if (shown) {
        shown.listing.toggle(Number(value))
        shown.isKept = true
        shown.menu.stayOpen(NAME, span, Number(value))
      }
      return 'handled'
    },

    // After Escape the composer still holds `/mcp:`, which was never meant for the model.
    matchEnter: async (_, line) =>
      line.trim() === '/tools' || (shown && drilled(line.trim().slice(1))) ? 'handled' : undefined,
  }
}
