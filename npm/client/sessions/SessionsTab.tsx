import type { ReactNode } from 'react'

export function SessionsTab(): ReactNode {
  return null
}
