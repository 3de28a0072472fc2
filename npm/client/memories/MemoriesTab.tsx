import type { ReactNode } from 'react'

export function MemoriesTab(): ReactNode {
  return null
}
