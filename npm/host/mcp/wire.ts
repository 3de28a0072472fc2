import type { Wiring } from '../wiring.ts'

export function wireMcp(_: Wiring): void {}
