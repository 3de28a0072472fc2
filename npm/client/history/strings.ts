import { defineStrings } from '../host/language.ts'

export const strings = defineStrings({
  history: ['History', '历史'],
  changes: ['Recent changes', '最近的更改'],
  noChanges: [
    'Nothing has been changed yet. Each change will be listed here, with Undo.',
    '还没有任何更改。每次更改都会列在这里，并可撤销。',
  ],
  undo: ['Undo', '撤销'],
  redo: ['Redo', '重做'],
  actionOn: ['{action}: {what}', '{action}：{what}'],
  undone: ['Undone', '已撤销'],
  showMore: ['Show more', '显示更多'],
  panel: ['Panel', '面板'],
  menu: ['Menu', '菜单'],
  model: ['Model', '模型'],
  script: ['Script', '脚本'],
  cli: ['Command line', '命令行'],
  shim: ['Automatic', '自动'],

  bin: ['Recycle bin', '回收站'],
  emptyBin: [
    'The recycle bin is empty. Whatever you delete in Tools waits here until you restore it.',
    '回收站是空的。在“工具”中删除的内容都会放在这里，随时可以恢复。',
  ],
  restore: ['Restore', '恢复'],
  selectAll: ['Select all', '全选'],
  purge: ['Delete for good', '彻底删除'],
  purgeCount: ['Delete for good ({count})', '彻底删除（{count}）'],
  purgeWarning: [
    'This cannot be undone. Their earlier versions leave the history too. Entries: {count}',
    '将彻底删除 {count} 项，历史中的旧版本也会一并清除。此操作无法撤销。',
  ],
  retention: ['Keep deleted things', '已删除内容的保留时间'],
  forEver: ['Keep for ever', '永久保留'],
  days: ['Keep for {count} day{s}', '保留 {count} 天'],
  retentionWarning: [
    'Entries older than that will be deleted for good now: {count}',
    '已有 {count} 项超过该期限，将立即被彻底删除。',
  ],
  deletedAt: ['Deleted {time}', '删除于 {time}'],
  expiresAt: ['kept until {time}', '保留至 {time}'],
})
