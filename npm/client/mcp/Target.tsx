import type { ReactNode } from 'react'

interface Reachable {
  command?: string
  args?: string[]
  url?: string
}

/** The URL, or the command line with quotes that show where each argument ends. */
export function targetOf({ command = '', args = [], url }: Reachable): string {
  return url || [command, ...args].map((word) => (/^\S+$/.test(word) ? word : `"${word}"`)).join(' ')
}

export function Target({ of }: { of: Reachable }): ReactNode {
  const target = targetOf(of)
  return (
    <p className="tr-code tr-excerpt" title={target}>
      {target}
    </p>
  )
}
