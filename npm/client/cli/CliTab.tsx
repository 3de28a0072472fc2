import type { ReactNode } from 'react'

export function CliTab(): ReactNode {
  return null
}
