import type { ReactNode } from 'react'

export function MovingSection(): ReactNode {
  return null
}
