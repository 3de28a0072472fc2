// The everyday commands, the model tools and the tabs, as they are used on a home.
export const COMMANDS = [
  'scene list',
  'scene enter scene-1 --workspace .',
  'scene leave --workspace .',
  'mcp list',
  'memory list',
  'list skill',
  'off skill skill-1',
  'inherit skill skill-1',
  'context',
  'search garden',
  'recall garden',
  'history',
]

export const TABS = ['MCP', 'Skills', 'Memories', 'Subagents', 'Prompts', 'Scenes', 'Sessions', 'Host', 'Overview']

/** The arguments of each model tool. `name` is one that nothing has had yet. */
export function modelCalls(name: string): Record<string, object> {
  const bin = { action: 'list' }
  return {
    tool_search: { query: 'record of kind 7' },
    tool_manager_tools: { action: 'list' },
    scene_manager_list: {},
    scene_manager_save: { scene: name, description: 'New' },
    scene_manager_switch: { action: 'enter', scene: name },
    scene_manager_remove: bin,
    memory_manager_list: {},
    memory_manager_read: { memory: 'global/note-0' },
    memory_manager_search: { query: 'how do we prune the garden' },
    memory_manager_save: { memory: `global/${name}`, description: 'New', body: 'A fact.' },
    memory_manager_switch: { memory: `global/${name}`, enabled: false },
    memory_manager_remove: { action: 'trash', id: `global/${name}` },
    mcp_manager_list: {},
    mcp_manager_save: { server: name, transport: 'stdio', command: 'idle' },
    mcp_manager_switch: { server: name, action: 'off' },
    mcp_manager_discover: { query: 'postgres' },
    skill_manager_list: {},
    skill_manager_read: { name: 'skill-0' },
    skill_manager_save: { name, description: 'New', body: 'Do it.' },
    skill_manager_switch: { name, enabled: false },
    skill_manager_remove: { action: 'trash', id: name },
    subagent_manager_list: {},
    subagent_manager_save: { name, description: 'New', body: 'Be brief.' },
    subagent_manager_switch: { name, enabled: true },
    subagent_manager_run: { agent: name, task: 'SAY ok' },
    subagent_manager_remove: { action: 'trash', id: name },
    prompt_manager_list: {},
    prompt_manager_apply: { apply: false },
    prompt_manager_remove: bin,
  }
}
