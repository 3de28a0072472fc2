import type { ReactNode } from 'react'

export function PatchBackups(): ReactNode {
  return null
}
