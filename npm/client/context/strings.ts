import { defineStrings } from '../host/language.ts'

export const strings = defineStrings({
  tokens: ['~{tokens} tokens', '约 {tokens} token'],
  perRequest: ['~{tokens} tokens in each request', '每次请求约 {tokens} token'],
  estimate: [
    "Estimated from {bytes} bytes. DSH's own prompt and tools, and the chat itself, come on top.",
    '根据 {bytes} 字节估算。不含 DSH 自身的提示词和工具，也不含对话内容。',
  ],
  loaded: ['Loaded', '已加载'],
  more: ['~{tokens} more tokens in each request (estimate)', '每次请求约多 {tokens} token（估算）'],
  fewer: ['~{tokens} fewer tokens in each request (estimate)', '每次请求约少 {tokens} token（估算）'],
  same: ['About the same tokens in each request (estimate)', '每次请求的 token 数基本不变（估算）'],
  toolsOf: ['Tools of {name}', '{name} 的工具'],
  noToolsYet: ['Its cost shows once it has run.', '运行一次后即可显示其开销。'],
  filter: ['Filter by name', '按名称筛选'],
  noMatch: ['Nothing has that name. Try fewer letters.', '没有匹配的名称，请少输入几个字。'],
  showMore: ['Show more ({count} left)', '显示更多（还有 {count} 项）'],
  injected: ['Text that Toolroom adds', 'Toolroom 注入的文本'],
  nothingInjected: [
    'None. Memories, subagents, server notes and prompts appear here once they are on.',
    '暂无。开启记忆、子代理、服务器备注或提示词后，会显示在这里。',
  ],
  budget: ['Allowance', '额度'],
  budgetField: ['Most tokens for tools, skills and subagents', '工具、技能和子代理的 token 上限'],
  budgetHint: [
    'Beyond it, what was used lately stays and the rest goes on demand. ~{spent} tokens count now. Memories, prompts and what is always or already loaded add ~{onTop} on top.',
    '超出后，最近用过的内容保留，其余改为按需。当前计入约 {spent} token；记忆、提示词以及始终加载或已加载的内容另计，约 {onTop} token。',
  ],
  sendAll: ['Send everything that is on', '发送所有已开启的内容'],
  toolsOnly: [
    'This allowance counts MCP tools alone. Apply it again to count skills and subagents too.',
    '此额度只计算 MCP 工具。再次应用后，技能和子代理也会计入。',
  ],
  lift: ['Inherit', '继承'],
  saved: ['~{tokens} saved by loading on demand', '按需加载节省约 {tokens} token'],
  requests: ['Requests, as the provider counted them', '服务商统计的每次请求'],
  requestTotals: [
    'Requests: {count}. The last sent {last} tokens. {share}% of all that was sent came from the cache.',
    '共 {count} 次请求，最近一次发送 {last} token。发送的内容中有 {share}% 命中缓存。',
  ],
  request: [
    'Request {number}: {input} tokens sent, {cached} of them cached; {output} back',
    '第 {number} 次请求：发送 {input} token，其中缓存命中 {cached}；返回 {output}',
  ],
  miss: ['Request {number} missed the cache. {cause}', '第 {number} 次请求未命中缓存。{cause}'],
  noBudget: ['No limit', '不限'],
  inheritedBudget: ['{tokens} (inherited)', '{tokens}（继承）'],
  notANumber: ['Type a whole number of tokens, such as 8000.', '请输入整数，例如 8000。'],
  apply: ['Apply', '应用'],
})
