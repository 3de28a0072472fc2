import type { ReactNode } from 'react'

export function McpTab(): ReactNode {
  return null
}
