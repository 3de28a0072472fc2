import type { ReactNode } from 'react'

export function MovingOffers(): ReactNode {
  return null
}
