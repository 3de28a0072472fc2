import type { ComponentType } from 'react'
import { createStore } from '../data/store.ts'
import { HostTab } from '../host-tab/HostTab.tsx'
import { PluginsTab } from '../plugins/PluginsTab.tsx'
import { Overview } from '../overview/Overview.tsx'
import { McpTab } from '../mcp/McpTab.tsx'
import { SkillsTab } from '../skills/SkillsTab.tsx'
import { SubagentsTab } from '../subagents/SubagentsTab.tsx'
import { PromptsTab } from '../prompts/PromptsTab.tsx'
import { MemoriesTab } from '../memories/MemoriesTab.tsx'
import { SessionsTab } from '../sessions/SessionsTab.tsx'
import { CliTab } from '../cli/CliTab.tsx'
import { ScenesTab } from '../scenes/ScenesTab.tsx'

export const TAB_ORDER = [
  'overview',
  'scenes',
  'mcp',
  'skills',
  'subagents',
  'prompts',
  'memories',
  'sessions',
  'host',
] as const
/** They share the Host tab. */
export const HOST_PARTS = ['host', 'cli', 'plugins'] as const

export type TabId = (typeof TAB_ORDER | typeof HOST_PARTS)[number]

export const TABS: Record<TabId, ComponentType<{ onOpen(tab: TabId): void }>> = {
  overview: Overview,
  scenes: ScenesTab,
  mcp: McpTab,
  skills: SkillsTab,
  subagents: SubagentsTab,
  prompts: PromptsTab,
  memories: MemoriesTab,
  sessions: SessionsTab,
  cli: CliTab,
  plugins: PluginsTab,
  host: HostTab,
}

/** The tab that is shown. It outlives the panel, which opens where it was left. */
export const openTab = createStore<TabId>('overview')
