import type { ReactNode } from 'react'

export function ModelToolsSection(): ReactNode {
  return null
}
