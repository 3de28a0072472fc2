import type { ReactNode } from 'react'

export function ContextButton(): ReactNode {
  return null
}
