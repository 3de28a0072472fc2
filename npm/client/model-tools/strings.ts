import { defineStrings } from '../host/language.ts'

export const strings = defineStrings({
  title: ['Model tools', '模型工具'],
  intro: [
    'With these the model runs Toolroom when you ask it to. Each one that is on is sent with every request.',
    '模型通过这些工具按你的要求操作 Toolroom。每个开启的工具都会随每次请求一起发送。',
  ],
  total: [
    '{on} of {all} on · {bytes} bytes · about {tokens} tokens',
    '已开启 {on}/{all} · {bytes} 字节 · 约 {tokens} token',
  ],
  asks: ['Asks first: {when}', '需要确认：{when}'],
  bytes: ['{bytes} bytes', '{bytes} 字节'],
  set: ['Tool set', '工具组合'],
  custom: ['Your own choice', '自定义'],
  default: ['Default', '默认'],
  all: ['All', '全部'],
  none: ['None', '全不开启'],
  saveSet: ['Save as a set', '存为组合'],
  deleteSet: ['Delete set', '删除组合'],
  setHint: [
    'It holds the {count} tool{s} that are on now. A scene can take it in the scene editor.',
    '包含当前开启的 {count} 个工具。可以在场景编辑器中选用。',
  ],
  confirmMemory: ['Ask before the model saves a memory', '模型保存记忆前先询问'],
  confirmRun: ['Ask before the model runs a subagent', '模型运行子代理前先询问'],
  confirmUnderFullAccess: [
    'Ask under full access too, before the model turns on a server or a tool or loosens a subagent',
    '即使在完全访问模式下，模型开启服务器或工具、放宽子代理限制前也先询问',
  ],
  confirmations: ['Confirmations', '确认'],
  clash: [
    'Another plugin, probably one that Toolroom replaces, also provides: {names}. Where Toolroom’s tool is on, it takes the other’s place; where it is off, the model gets the other plugin’s, which does not change Toolroom’s data. Move your data in, then remove that plugin.',
    '另一个插件（很可能是 Toolroom 的前身）也提供了：{names}。Toolroom 的同名工具开启时会取代它；关闭时，模型用到的是那个插件的工具，它不会改动 Toolroom 的数据。请先迁入数据，再移除该插件。',
  ],

  tool: ['Find and turn on the other tools', '查找并开启其他工具'],
  scene: ['scenes', '场景'],
  memory: ['memories', '记忆'],
  mcp: ['MCP servers', ' MCP 服务器'],
  skill: ['skills', '技能'],
  subagent: ['subagents', '子代理'],
  prompt: ['prompt presets', '提示词预设'],
  list: ['List {what}', '列出{what}'],
  read: ['Read {what}', '读取{what}'],
  discover: ['Searches the catalogues, and proposes an install', '搜索目录并提议安装'],
  search: ['Search {what}', '搜索{what}'],
  switch: ['Switch {what}', '切换{what}'],
  save: ['Create and change {what}', '新建和修改{what}'],
  remove: ['Delete and restore {what}', '删除和恢复{what}'],
  run: ['Run {what}', '运行{what}'],
  apply: ['Use {what}', '使用{what}'],
})
