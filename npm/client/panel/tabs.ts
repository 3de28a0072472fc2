import type { ComponentType } from 'react'
import { createStore } from '../data/store.ts'
import { ScenesTab } from '../scenes/ScenesTab.tsx'

export const TAB_ORDER = [
  'scenes',
  'mcp',
  'skills',
  'subagents',
  'prompts',
  'memories',
  'sessions',
  'cli',
  'plugins',
  'host',
] as const

export type TabId = (typeof TAB_ORDER)[number]

export const TABS: Partial<Record<TabId, ComponentType>> = {
  scenes: ScenesTab,
}

/** The tab that is shown. It outlives the panel, which opens where it was left. */
export const openTab = createStore<TabId>('scenes')
