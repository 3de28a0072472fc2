import { defineStrings } from '../host/language.ts'

export const strings = defineStrings({
  button: ['Context', '上下文'],
  title: ['What the model sees', '模型看到的内容'],
  tokens: ['~{tokens} tokens', '约 {tokens} token'],
  perRequest: ['~{tokens} tokens in each request', '每次请求约 {tokens} token'],
  estimate: [
    "Estimated from {bytes} bytes. DSH's own prompt and tools, and the chat itself, come on top.",
    '根据 {bytes} 字节估算。不含 DSH 自身的提示词和工具，也不含对话内容。',
  ],
  costNow: ['Estimate: ~{tokens} tokens in each request', '估算：每次请求约 {tokens} token'],
  costIfOn: ['Estimate: ~{tokens} tokens in each request while on', '估算：开启时每次请求约 {tokens} token'],
  unused: ['not used yet', '尚未使用'],
  usedOnce: ['used once', '已使用 1 次'],
  used: ['used {uses} times', '已使用 {uses} 次'],
  loaded: ['Loaded', '已加载'],
  more: ['~{tokens} more tokens in each request (estimate)', '每次请求约多 {tokens} token（估算）'],
  fewer: ['~{tokens} fewer tokens in each request (estimate)', '每次请求约少 {tokens} token（估算）'],
  same: ['About the same tokens in each request (estimate)', '每次请求的 token 数基本不变（估算）'],
  mcp: ['MCP servers', 'MCP 服务器'],
  skill: ['Skills', '技能'],
  memory: ['Memories', '记忆'],
  persona: ['Personas', '角色'],
  cli: ['CLI tools', '命令行工具'],
  'model-tool': ["Toolroom's tools", 'Toolroom 的工具'],
  toolsOf: ['Tools of {name}', '{name} 的工具'],
  noToolsYet: ['Its cost shows once it has run.', '运行一次后即可显示其开销。'],
  filter: ['Filter by name', '按名称筛选'],
  noMatch: ['Nothing has that name. Try fewer letters.', '没有匹配的名称，请少输入几个字。'],
  showMore: ['Show more ({count} left)', '显示更多（还有 {count} 项）'],
  injected: ['Text that Toolroom adds', 'Toolroom 注入的文本'],
  nothingInjected: [
    'None. Memories, personas, server notes and prompts appear here once they are on.',
    '暂无。开启记忆、角色、服务器备注或提示词后，会显示在这里。',
  ],
  budget: ['Automatic budget', '自动预算'],
  budgetField: ['Most tokens for MCP tools', 'MCP 工具的 token 上限'],
  noBudget: ['No limit', '不限'],
  budgetHint: [
    'Over the limit, the costliest and least used servers move to on demand. Now ~{tokens} tokens.',
    '超出上限时，开销最大且最少使用的服务器会改为按需。当前约 {tokens} token。',
  ],
  inheritedBudget: ['{tokens} (inherited)', '{tokens}（继承）'],
  notANumber: ['Type a whole number of tokens, such as 8000.', '请输入整数，例如 8000。'],
  apply: ['Apply', '应用'],
  lift: ['Remove limit', '取消上限'],
  moved: ['The budget moved these to on demand: {names}', '预算已将这些服务器改为按需：{names}'],
  paused: ['The set-up is locked, so the budget moves nothing.', '配置已锁定，预算不会调整任何服务器。'],
  stillOver: [
    'Over the budget. What you switched back on is left alone until you apply the budget again.',
    '已超出预算。你手动重新开启的内容不会被调整，除非再次应用预算。',
  ],
})

/** An estimate has no use for more than three digits. */
export function rounded(tokens: number): string {
  return Math.abs(tokens).toLocaleString('en-US', { maximumSignificantDigits: 3 })
}
