import { defineStrings } from '../host/language.ts'

export const strings = defineStrings({
  create: ['New memory', '新建记忆'],
  search: ['Search memories', '搜索记忆'],
  tag: ['Tag', '标签'],
  anyTag: ['Any tag', '全部标签'],
  empty: [
    'No memories yet. Write down what the model should always know, or import Markdown files.',
    '还没有记忆。写下希望模型始终记住的内容，或导入 Markdown 文件。',
  ],
  noMatch: ['No memory matches. Try fewer words.', '没有匹配的记忆，试试更少的关键词。'],
  global: ['Global', '全局'],
  _shared: ['Shared', '共用'],
  everyScene: ['In every scene', '所有场景生效'],
  inEffect: ['In effect here', '当前生效'],
  notInEffect: ['Sent only in this scene', '进入此场景后生效'],
  showMore: ['Show {count} more', '再显示 {count} 条'],
  tickAll: ['Tick all in {name}', '全选 {name} 中的记忆'],
  attached: ['Attachments: {count}', '{count} 个附件'],
  overBudget: ['Over budget', '超出预算'],
  moveUp: ['Move up', '上移'],
  moveDown: ['Move down', '下移'],
  editOrMove: ['Edit, rename or move', '编辑、重命名或移动'],

  budget: ['Memory budget', '记忆预算'],
  budgetUse: ['{used} of {limit} in use here', '当前已用 {used}，共 {limit}'],
  budgetField: ['Budget in KiB', '预算（KiB）'],
  budgetHint: [
    'The most memory text that one conversation is sent. A memory that does not fit is left out whole.',
    '每个对话最多收到的记忆文本量。放不下的记忆会被整条跳过。',
  ],
  skipped: [
    'These do not fit the budget, so the model gets only their names: {names}. Move them up, make some “listed only”, or raise the budget.',
    '以下记忆超出预算，模型只会看到它们的名称：{names}。可将其上移、把部分记忆设为“仅列出”，或提高预算。',
  ],

  exportCount: ['Export ({count})', '导出（{count}）'],
  importTitle: ['Import memories', '导入记忆'],
  importHint: [
    'Choose .md files, or a ZIP in which each folder is a scene. A name that is taken is skipped, never overwritten.',
    '选择 .md 文件，或每个文件夹对应一个场景的 ZIP。同名的记忆会被跳过，不会覆盖。',
  ],
  importInto: ['Scene for files that are in no folder', '不在文件夹中的文件导入到'],
  chooseFiles: ['Choose files', '选择文件'],
  importing: ['Importing…', '正在导入…'],
  importedNames: ['Imported: {names}', '已导入：{names}'],
  skippedNames: ['Skipped, as the name is taken: {names}', '因同名而跳过：{names}'],

  editTitle: ['Edit {name}', '编辑 {name}'],
  scene: ['Scene', '场景'],
  descriptionHint: [
    'All that the model sees of a memory that is “listed only”.',
    '设为“仅列出”时，模型只会看到这段描述。',
  ],
  tags: ['Tags, separated by commas', '标签（用逗号分隔）'],
  body: ['Text', '正文'],
  write: ['Write', '编辑'],
  preview: ['Preview', '预览'],
  attach: ['Attach files', '添加附件'],
  detach: ['Remove {name}', '移除 {name}'],
  attachHint: ['The model is told their names and where they are.', '模型会得知附件的名称和位置。'],
  conflict: [
    'This memory was changed after you opened it, so nothing was saved. Keep both as two memories, or take what you need from the other text and save again.',
    '这条记忆在你打开后被修改过，因此尚未保存。可以将两者各存为一条记忆，或从对方的文本中取用所需内容后再次保存。',
  ],
  conflictGone: [
    'This memory was deleted or moved after you opened it. Save again to keep your text as a new memory.',
    '这条记忆在你打开后已被删除或移动。再次保存可将你的文本存为新的记忆。',
  ],
  theirs: ['The text in the file now', '文件中现在的文本'],
  keepBoth: ['Keep both', '两者都保留'],
  mineName: ['{name} (mine)', '{name}（我的）'],
})
