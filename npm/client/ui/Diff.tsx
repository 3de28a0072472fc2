import type { ReactNode } from 'react'
import './layout.css'

const TONES: Record<string, string> = { '+': 'success', '-': 'error', '@': 'accent' }

export function Diff({ text }: { text: string }): ReactNode {
  const lines = text.trimEnd().split('\n')
  return (
    <pre className="tr-code tr-diff">
      {lines.map((line, index) => (
        <span key={index} data-tone={line.startsWith('+++ ') ? 'neutral' : TONES[line.charAt(0)]}>
          {line}
        </span>
      ))}
    </pre>
  )
}
