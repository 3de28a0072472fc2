import type { Wiring } from '../wiring.ts'

export function wireScope(_: Wiring): void {}
