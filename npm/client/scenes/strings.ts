import { defineStrings } from '../host/language.ts'

export const strings = defineStrings({
  intro: [
    'A scene is a set of tools that a conversation can enter on its own.',
    '场景是一组工具，每个对话都可以单独进入。',
  ],
  empty: [
    'No scenes yet. Make one for each kind of work, such as coding or writing.',
    '还没有场景。可以为每类工作各建一个，比如编程或写作。',
  ],
  list: ['Scenes', '场景'],
  create: ['New scene', '新建场景'],
  editTitle: ['Edit {name}', '编辑 {name}'],
  enter: ['Enter', '进入'],
  leave: ['Leave', '退出'],
  current: ['Current', '当前'],
  descriptionHint: ['The model reads this while it is in the scene.', '处于此场景时，模型会读到这段文字。'],
  mcp: ['MCP servers', 'MCP 服务器'],
  skills: ['Skills', '技能'],
  personas: ['Subagents', '子代理'],
  choose: ['Choose {what}', '选择{what}'],
  leftAlone: ['Left as they are', '保持不变'],
  onlyTicked: ['Only the ticked ones are on', '仅开启勾选的项'],
  nothingToTick: ['There are none yet.', '暂时没有可选项。'],
  missing: ['Missing', '已不存在'],
  preset: ['Prompt preset', '提示词预设'],
  changesNothing: ['Leaves every tool as it is', '不改变任何工具'],
})
