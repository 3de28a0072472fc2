// The panel as a full page: one of the host's own where it has pages, and else an overlay.
import { type KeyboardEvent, type ReactNode, useLayoutEffect, useRef } from 'react'
import type { LayerRef } from '../../../index.d.ts'
import { pickedLayer } from '../scope/layer.ts'
import { closePage, isOverlayOpen } from '../data/overlay.ts'
import { useStore } from '../data/store.ts'
import { useStrings } from '../host/language.ts'
import { useHost } from '../host/slots.ts'
import { mountInSlot } from '../ui/mount.tsx'
import type { ClientContext } from '../host/types.ts'
import { Icon } from '../ui/Icon.tsx'
import { useEscape } from '../ui/useEscape.ts'
import './page.css'
import { Panel } from './Panel.tsx'
import { strings } from './strings.ts'
import { openTab, type TabId } from './tabs.ts'

const ID = 'toolroom'

interface Layout {
  selectPanel?(id: string): void
}

export function addPage(ctx: ClientContext): void {
  mountInSlot(ctx, 'main', { key: ID }, Page)
  mountInSlot(ctx, 'sidebar.panellist', { id: ID, order: 5, label: () => strings.now('title') }, PageIcon)
  ctx.inject(['layout'], (inner) => {
    if (inner.get<Layout>('layout')?.selectPanel) return
    mountInSlot(inner, 'sidebar.footer.action', { id: ID }, SidebarButton)
    mountInSlot(inner, 'shell.overlay', { id: 'toolroom-page' }, OverlayIfOpen)
  })
}

export function openPage(ctx: ClientContext, tab: TabId, layer?: LayerRef): void {
  openTab.set(tab)
  pickedLayer.set(layer)
  const layout = ctx.get<Layout>('layout')
  if (layout?.selectPanel) layout.selectPanel(ID)
  else isOverlayOpen.set(true)
}

function PageIcon(): ReactNode {
  return <Icon name="tools" />
}

function Page(): ReactNode {
  return (
    <div className="tr-page">
      <Panel />
    </div>
  )
}

function SidebarButton(): ReactNode {
  const title = useStrings(strings)('title')
  const { wide } = useHost()
  return (
    <button
      type="button"
      className="tr-root tr-sidebar-button"
      data-wide={wide || undefined}
      aria-label={title}
      aria-haspopup="dialog"
      onClick={() => isOverlayOpen.set(true)}
    >
      <Icon name="tools" size={wide ? 16 : 18} />
      {wide && title}
    </button>
  )
}

function OverlayIfOpen(): ReactNode {
  return useStore(isOverlayOpen) && <Overlay />
}

/** Not a modal `dialog` element, which would put the Undo of a toast out of reach. */
function Overlay(): ReactNode {
  const title = useStrings(strings)('title')
  const element = useRef<HTMLDivElement>(null)
  useEscape(closePage)
  useLayoutEffect(() => {
    const opener = document.activeElement as HTMLElement | null
    element.current?.focus()
    return () => opener?.focus()
  }, [])
  return (
    <div
      ref={element}
      className="tr-page tr-overlay"
      role="dialog"
      aria-modal
      aria-label={title}
      tabIndex={-1}
      onKeyDown={keepFocusInside}
    >
      <Panel onClose={closePage} />
    </div>
  )
}

function keepFocusInside(event: KeyboardEvent<HTMLElement>): void {
  if (event.key !== 'Tab' || (event.target as Element).closest('dialog')) return
  const all = [...event.currentTarget.querySelectorAll<HTMLElement>(':enabled, a[href], [tabindex]')]
  const stops = all.filter((stop) => stop.tabIndex >= 0 && stop.offsetParent)
  const edges = event.shiftKey ? [stops[0], event.currentTarget] : [stops.at(-1)]
  if (!edges.includes(event.target as HTMLElement)) return
  event.preventDefault()
  stops.at(event.shiftKey ? -1 : 0)?.focus()
}
