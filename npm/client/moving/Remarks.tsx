import type { ReactNode } from 'react'
import './moving.css'

/** A titled list of sentences, or nothing if there are none. */
export function Remarks({ title, lines }: { title: string; lines: string[] }): ReactNode {
  if (lines.length === 0) return null
  return (
    <section>
      <h3>{title}</h3>
      <ul className="tr-remarks">
        {[...new Set(lines)].map((line) => (
          <li key={line}>{line}</li>
        ))}
      </ul>
    </section>
  )
}
