export const TAB_NAMES = {
  overview: ['Overview', '概览'],
  scenes: ['Scenes', '场景'],
  mcp: ['MCP', 'MCP'],
  skills: ['Skills', '技能'],
  subagents: ['Subagents', '子代理'],
  prompts: ['Prompts', '提示词'],
  memories: ['Memories', '记忆'],
  sessions: ['Sessions', '会话'],
  cli: ['CLI tools', '命令行工具'],
  plugins: ['DSH plugins', 'DSH 插件'],
  host: ['Host', '宿主'],
} satisfies Record<string, [en: string, zh: string]>
