import type { ReactNode } from 'react'

export function SkillsTab(): ReactNode {
  return null
}
