import type { ReactNode } from 'react'

export function PromptsTab(): ReactNode {
  return null
}
