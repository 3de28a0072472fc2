import { defineStrings } from '../host/language.ts'

/** Words that every tab needs. */
export const common = defineStrings({
  draftBack: ['These are your unsaved edits from earlier.', '这是你之前未保存的修改。'],
  discardDraft: ['Discard them', '放弃修改'],
  discover: ['Discover', '发现'],
  chooseFolder: ['Choose a folder', '选择文件夹'],
  save: ['Save', '保存'],
  cancel: ['Cancel', '取消'],
  close: ['Close', '关闭'],
  edit: ['Edit', '编辑'],
  editTitle: ['Edit {name}', '编辑 {name}'],
  editOrRename: ['Edit or rename', '编辑或重命名'],
  delete: ['Delete', '删除'],
  rename: ['Rename', '重命名'],
  import: ['Import', '导入'],
  export: ['Export', '导出'],
  name: ['Name', '名称'],
  description: ['Description', '描述'],
  loading: ['Loading…', '加载中…'],
  cancelling: ['Stopping…', '正在停止…'],
  partial: ['Nothing has every word. These come closest.', '没有包含全部词语的内容，以下是最接近的结果。'],
  retry: ['Try again', '重试'],
  moreFor: ['More for {name}', '{name} 的更多操作'],
  crashed: ['This part could not be drawn: {cause}', '此部分无法显示：{cause}'],
})
