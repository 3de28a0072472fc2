import { type ReactNode, useEffect, useRef, useState } from 'react'
import { createPortal } from 'react-dom'
import { useStore } from '../data/store.ts'
import { currentToast, type Toast } from '../data/toast.ts'
import { Button } from './controls.tsx'
import './overlays.css'

const SHOWN_MS = 6000

/** The top modal dialog, while `isNeeded`. All that lies outside it is inert, even if it is drawn above. */
function useTopModal(isNeeded: boolean): Element | undefined {
  const [modal, setModal] = useState<Element>()
  useEffect(() => {
    if (!isNeeded) return
    const look = (): void => setModal([...document.querySelectorAll('dialog:modal')].at(-1))
    const observer = new MutationObserver(look)
    observer.observe(document.body, { subtree: true, childList: true, attributeFilter: ['open'] })
    look()
    return () => {
      observer.disconnect()
      setModal(undefined)
    }
  }, [isNeeded])
  return modal
}

/** Drawn once, by the page's overlay slot. */
export function Toasts(): ReactNode {
  const shown = useStore(currentToast)
  const modal = useTopModal((shown?.action ?? shown?.offer) !== undefined)
  const element = useRef<HTMLDivElement>(null)
  const [held, hold] = useState<Toast>()
  useEffect(() => {
    const box = element.current!
    box.popover = 'manual'
    // Opening it anew puts it above whatever opened since.
    if (!box.isConnected) return
    box.togglePopover(false)
    box.togglePopover(shown !== undefined)
  }, [shown, modal])
  useEffect(() => {
    // It stays for as long as the pointer or the focus is on it.
    if (!shown || held === shown) return
    const timer = setTimeout(() => currentToast.set(undefined), shown.isError || shown.action ? 2 * SHOWN_MS : SHOWN_MS)
    return () => clearTimeout(timer)
  }, [shown, held])

  function run(action: Toast['action']): void {
    currentToast.set(undefined)
    action?.run()
  }

  const box = (
    <div
      ref={element}
      className="tr-root tr-toast"
      role={shown?.isError ? 'alert' : 'status'}
      onPointerEnter={() => hold(shown)}
      onPointerLeave={() => hold(undefined)}
      onFocus={() => hold(shown)}
      onBlur={() => hold(undefined)}
    >
      <span>{shown?.text}</span>
      {[shown?.offer, shown?.action].map(
        (action) =>
          action && (
            <Button key={action.label} onClick={() => run(action)}>
              {action.label}
            </Button>
          ),
      )}
    </div>
  )
  return modal ? createPortal(box, modal) : box
}
