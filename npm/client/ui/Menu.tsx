import { Fragment, type KeyboardEvent, type ReactNode, useLayoutEffect, useRef, useState } from 'react'
import { useStrings } from '../host/language.ts'
import { Button } from './controls.tsx'
import { Icon, type IconName } from './Icon.tsx'
import './overlays.css'
import { common } from './strings.ts'
import { useEscape } from './useEscape.ts'

export interface MenuItem {
  label: string
  detail?: string
  /** Makes it one of a set of choices. */
  checked?: boolean
  /** A button of its own at the end of the line. */
  aside?: { label: string; icon: IconName; onSelect(): unknown }
  disabled?: boolean
  onSelect(): unknown
}

interface MenuProps {
  label: string
  anchor: HTMLElement
  items: (MenuItem | false | null | undefined)[]
  /** A note under the items. */
  footer?: ReactNode
  onClose(): void
}

const GAP = 6

function place(menu: HTMLElement, anchor: HTMLElement): void {
  const { top, bottom, left } = anchor.getBoundingClientRect()
  const fitsBelow = bottom + GAP + menu.offsetHeight < window.innerHeight
  menu.style.top = `${fitsBelow ? bottom + GAP : Math.max(GAP, top - GAP - menu.offsetHeight)}px`
  menu.style.left = `${Math.max(GAP, Math.min(left, window.innerWidth - menu.offsetWidth - GAP))}px`
}

/** Open for as long as it is rendered: below its anchor, or above it where there is no room. */
export function Menu({ label, anchor, items, footer, onClose }: MenuProps): ReactNode {
  const element = useRef<HTMLDivElement>(null)
  useEscape(onClose)
  useLayoutEffect(() => {
    const menu = element.current!
    menu.popover = 'manual'
    menu.showPopover()
    place(menu, anchor)
    const resizing = new ResizeObserver(() => place(menu, anchor))
    resizing.observe(menu)
    const first =
      menu.querySelector<HTMLElement>('[aria-checked=true]:enabled') ?? menu.querySelector<HTMLElement>(':enabled')
    first?.focus()
    return () => {
      resizing.disconnect()
      anchor.focus()
    }
  }, [anchor])
  useLayoutEffect(() => {
    const onPointerDown = ({ target }: Event): unknown =>
      [element.current, anchor].some((part) => part?.contains(target as Node)) || onClose()
    window.addEventListener('pointerdown', onPointerDown, true)
    return () => window.removeEventListener('pointerdown', onPointerDown, true)
  }, [anchor, onClose])

  function select(item: Pick<MenuItem, 'onSelect'>): void {
    onClose()
    item.onSelect()
  }

  function onKeyDown(event: KeyboardEvent<HTMLElement>): void {
    if (event.key === 'Tab') onClose()
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key]
    if (!step) return
    event.preventDefault()
    const buttons = [...event.currentTarget.querySelectorAll<HTMLElement>(':enabled')]
    buttons.at((buttons.indexOf(event.target as HTMLElement) + step) % buttons.length)?.focus()
  }

  return (
    <div ref={element} className="tr-root tr-menu" role="menu" aria-label={label} onKeyDown={onKeyDown}>
      {items.map(
        (item, index) =>
          item && (
            <Fragment key={index}>
              <button
                type="button"
                role={item.checked === undefined ? 'menuitem' : 'menuitemradio'}
                aria-checked={item.checked}
                disabled={item.disabled}
                onClick={() => select(item)}
              >
                <span className="tr-grow">
                  {item.label}
                  {item.detail && <span className="tr-muted">{item.detail}</span>}
                </span>
                {item.checked && <Icon name="check" />}
              </button>
              {item.aside && (
                <button
                  type="button"
                  role="menuitem"
                  className="tr-menu-aside"
                  aria-label={item.aside.label}
                  title={item.aside.label}
                  disabled={item.disabled}
                  onClick={() => select(item.aside!)}
                >
                  <Icon name={item.aside.icon} size={14} />
                </button>
              )}
            </Fragment>
          ),
      )}
      {footer && <div className="tr-menu-footer">{footer}</div>}
    </div>
  )
}

/** The "…" button of a row, with its less common actions. */
export function MoreMenu({ name, items }: { name: string; items: MenuProps['items'] }): ReactNode {
  const label = useStrings(common)('moreFor', { name })
  const [anchor, setAnchor] = useState<HTMLElement>()
  return (
    <>
      <Button
        variant="ghost"
        icon="more"
        aria-label={label}
        aria-haspopup="menu"
        aria-expanded={anchor !== undefined}
        onClick={({ currentTarget }) => setAnchor(anchor ? undefined : currentTarget)}
      />
      {anchor && <Menu label={label} anchor={anchor} items={items} onClose={() => setAnchor(undefined)} />}
    </>
  )
}
