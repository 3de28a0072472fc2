import { type ReactNode, useEffect, useRef } from 'react'
import { createStore, useStore } from '../data/store.ts'
import { Button } from './controls.tsx'
import './overlays.css'

interface Toast {
  text: string
  isError?: boolean
  action?: { label: string; run(): unknown }
}

const SHOWN_MS = 6000
const current = createStore<Toast | undefined>(undefined)

/** Shows a short message in place of the last one. */
export function toast(next: Toast): void {
  current.set(next)
  setTimeout(() => current.get() === next && current.set(undefined), next.isError ? 2 * SHOWN_MS : SHOWN_MS)
}

/** Drawn once, by the page's overlay slot. */
export function Toasts(): ReactNode {
  const shown = useStore(current)
  const element = useRef<HTMLDivElement>(null)
  useEffect(() => {
    const box = element.current!
    box.popover = 'manual'
    // Opening it anew puts it above whatever opened since.
    box.togglePopover(false)
    box.togglePopover(shown !== undefined)
  }, [shown])
  return (
    <div ref={element} className="tr-root tr-toast" role={shown?.isError ? 'alert' : 'status'}>
      <span>{shown?.text}</span>
      {shown?.action && <Button onClick={shown.action.run}>{shown.action.label}</Button>}
    </div>
  )
}
