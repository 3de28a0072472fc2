import type { Wiring } from '../wiring.ts'

export function wirePlugins(_: Wiring): void {}
