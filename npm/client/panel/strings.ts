import { defineStrings } from '../host/language.ts'
import { TAB_NAMES } from '../ui/tab-names.ts'

export const strings = defineStrings({
  ...TAB_NAMES,
  settings: ['Settings', '设置'],
  more: ['{count} more…', '还有 {count} 项…'],
  title: ['Tools', '工具'],
  search: ['Search everything', '搜索全部'],
  nothingFound: [
    'Nothing matches "{query}". Try fewer or shorter words.',
    '没有与“{query}”匹配的内容。试试更少或更短的关键词。',
  ],
  dismiss: ['Dismiss', '忽略'],
  startAfresh: ['Start afresh', '重新开始'],
  startAfreshWarning: [
    'Toolroom starts with no scenes, switches or stored servers, so every skill and every server in a patch file comes on again. Your Markdown files stay as they are.',
    'Toolroom 将从没有场景、开关和已存服务器的状态开始，因此所有技能和补丁文件中的服务器都会重新开启。Markdown 文件保持不变。',
  ],
})
