import { defineStrings } from '../host/language.ts'

export const strings = defineStrings({
  filter: ['Filter plugins', '筛选插件'],
  add: ['Add a plugin', '添加插件'],
  hostPage: ["DSH's plugin page", 'DSH 插件页'],
  intro: ['Plugins apply to all of DSH, in every conversation.', '插件作用于整个 DSH，对所有对话生效。'],
  bundle: ['Installed', '已安装'],
  patch: ['Added in cordis.patch.yml', '在 cordis.patch.yml 中添加'],
  'built-in': ['Built in', '内置'],
  readOnly: ['Read-only', '只读'],
  noMatch: ['No plugin matches. Try fewer letters, or add one.', '没有匹配的插件。试试更短的关键词，或添加一个。'],
  running: ['Running', '运行中'],
  starting: ['Starting', '启动中'],
  waiting: ['Waiting for another plugin', '等待其他插件'],
  failed: ['Failed', '启动失败'],
  off: ['Off', '已关闭'],
  'needs-restart': ['Needs a restart', '需要重启'],
  switching: ['Switching…', '正在切换…'],
  package: ['Package name', '包名'],
  trust: [
    'A plugin runs with all your rights on this computer. Add only those you trust.',
    '插件在这台电脑上拥有与你相同的权限，请只添加你信任的插件。',
  ],
  install: ['Install', '安装'],
  installing: ['Installing…', '正在安装…'],
})
