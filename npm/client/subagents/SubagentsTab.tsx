import type { ReactNode } from 'react'

export function SubagentsTab(): ReactNode {
  return null
}
