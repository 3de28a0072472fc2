import { defineStrings } from '../host/language.ts'

export const strings = defineStrings({
  editing: ['Changes apply to', '更改应用于'],
  session: ['This conversation', '此对话'],
  workspace: ['This workspace', '此工作区'],
  global: ['Everywhere', '全局'],
})
