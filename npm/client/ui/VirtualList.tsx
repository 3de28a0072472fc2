import { type ReactNode, useEffect, useState } from 'react'
import './virtual-list.css'

/** Rows drawn beyond each edge, so that Tab and a quick scroll always find one. */
const OVERSCAN = 6

interface VirtualListProps {
  label: string
  count: number
  /** In pixels, the same for every row. */
  rowHeight: number
  /** The list grows to this many pixels, then scrolls. */
  maxHeight: number
  /** Tells which rows are drawn, for a list that fetches them as it goes. `end` is exclusive. */
  onRange?(start: number, end: number): void
  /** The content of a row. */
  children(index: number): ReactNode
}

/** A list that draws only the rows in sight. A new `key` scrolls it back to the top. */
export function VirtualList({ label, count, rowHeight, maxHeight, onRange, children }: VirtualListProps): ReactNode {
  const [topRow, setTopRow] = useState(0)
  const inSight = Math.ceil(maxHeight / rowHeight)
  const start = Math.max(0, Math.min(topRow, count - inSight) - OVERSCAN)
  const end = Math.min(count, topRow + inSight + OVERSCAN)
  useEffect(() => onRange?.(start, end), [onRange, start, end])
  return (
    <div
      className="tr-virtual"
      style={{ maxHeight }}
      role="group"
      aria-label={label}
      tabIndex={0}
      onScroll={({ currentTarget }) => setTopRow(Math.floor(currentTarget.scrollTop / rowHeight))}
    >
      <ul aria-label={label} style={{ height: count * rowHeight }}>
        {Array.from({ length: end - start }, (_, offset) => start + offset).map((index) => (
          <li
            key={index}
            aria-setsize={count}
            aria-posinset={index + 1}
            style={{ top: index * rowHeight, height: rowHeight }}
          >
            {children(index)}
          </li>
        ))}
      </ul>
    </div>
  )
}
