import type { Wiring } from '../wiring.ts'

export function wireBudget(_: Wiring): void {}
