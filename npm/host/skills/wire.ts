import type { Wiring } from '../wiring.ts'

export function wireSkills(_: Wiring): void {}
