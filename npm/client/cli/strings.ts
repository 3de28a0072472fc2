import { defineStrings } from '../host/language.ts'

export const strings = defineStrings({
  intro: [
    'A tool that is on is announced to the model. Nothing here is run until you probe it.',
    '开启后，模型会被告知有此工具可用。在你探测之前，这里不会运行任何命令。',
  ],
  list: ['Command-line tools', '命令行工具'],
  filter: ['Filter tools', '筛选工具'],
  noMatch: ['No tool matches. Register it if it is yours.', '没有符合条件的工具。如果是你自己的工具，可以登记它。'],
  register: ['Register a tool', '登记工具'],
  'well-known': ['System', '系统'],
  registered: ['Registered', '已登记'],
  skill: ['Skill {name}', '技能 {name}'],
  installed: ['Installed', '已安装'],
  notInstalled: ['Not installed', '未安装'],
  notAnnounced: [
    'The model is not told of it while it is not installed, or while its skill is off.',
    '工具未安装或所属技能已关闭时，不会告知模型。',
  ],
  updateDue: ['Update due', '有更新'],
  upToDate: ['Up to date', '已是最新'],
  present: ['API key set', '已设置 API 密钥'],
  missing: ['No API key', '缺少 API 密钥'],
  invalid: ['API key refused', 'API 密钥无效'],
  subcommands: ['Subcommands', '子命令'],
  probe: ['Probe', '探测'],
  probeName: ['Probe {name}', '探测 {name}'],
  probeHint: [
    'These may be run, without a shell and for at most 20 seconds in all, to learn its version, state and subcommands.',
    '为获取版本、状态和子命令，可能会运行以下命令（不经过 shell，总计最多 20 秒）。',
  ],
  run: ['Run', '运行'],
  probing: ['Running…', '正在运行…'],
  probedAt: ['Probed {when}', '探测于 {when}'],
  unregister: ['Remove its entry', '移除登记'],
  command: ['Command', '命令'],
  commandHint: [
    'A program’s name or full path, without arguments. Empty means the name.',
    '程序名或完整路径，不带参数。留空则与名称相同。',
  ],
  note: ['Note for the model', '给模型的说明'],
  keyVariable: ['API key variable', 'API 密钥变量'],
  keyVariableHint: [
    'Optional. The name of an environment variable, such as GH_TOKEN. The list shows whether it is set.',
    '可选。环境变量的名称，如 GH_TOKEN。列表会显示它是否已设置。',
  ],
})
