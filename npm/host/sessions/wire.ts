import type { Wiring } from '../wiring.ts'

export function wireSessions(_: Wiring): void {}
