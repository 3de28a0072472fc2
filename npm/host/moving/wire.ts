import type { Wiring } from '../wiring.ts'

export function wireMoving(_: Wiring): void {}
