import { defineStrings } from '../host/language.ts'

export const strings = defineStrings({
  filter: ['Filter prompts', '筛选提示词'],
  noMatch: ['Nothing matches. Clear the filter to see them all.', '没有匹配项。清空筛选即可查看全部。'],
  body: ['Text', '正文'],
  descriptionHint: ['For you only. The model never sees it.', '仅供你查看，模型不会看到。'],

  presets: ['Presets', '预设'],
  presetsIntro: [
    'A preset takes the place of your global AGENTS.md. Project instructions stay as they are.',
    '预设会替代全局 AGENTS.md，项目自己的指令保持不变。',
  ],
  noPresets: [
    'No presets yet. Make one for each way you want the model to work.',
    '还没有预设。可以为每种工作方式各建一个。',
  ],
  newPreset: ['New preset', '新建预设'],
  use: ['Use here', '在此使用'],
  stop: ['Stop using', '停用'],
  apply: ['Apply everywhere', '应用到所有位置'],
  unapply: ['Un-apply', '撤下'],
  inEffect: ['In effect', '生效中'],
  applied: ['In AGENTS.md', '已写入 AGENTS.md'],
  chosenByScene: ['Scene {scene} uses preset {name} here.', '场景 {scene} 在这里使用预设 {name}。'],
  chosenForWorkspace: ['This project uses preset {name}.', '此项目使用预设 {name}。'],
  chosenForSession: ['The conversation uses preset {name}.', '该对话使用预设 {name}。'],
  chosenMissing: [
    'Preset {name} was chosen here but is gone, so the global AGENTS.md holds.',
    '这里选用的预设 {name} 已不存在，因此使用全局 AGENTS.md。',
  ],
  chosenGlobal: [
    'The global AGENTS.md holds here, whatever a scene or the project chose.',
    '这里使用全局 AGENTS.md，不跟随场景或项目的选择。',
  ],
  inherit: ['Inherit again', '恢复继承'],

  globalFile: ['Global AGENTS.md', '全局 AGENTS.md'],
  holdsPreset: ['Holds preset {name}', '当前为预设 {name}'],
  holdsOwn: ['Holds your own text', '当前为你自己的内容'],
  noFile: ['There is no such file yet', '文件尚不存在'],
  handEdited: ['Edited by hand', '已手动修改'],
  handEditedHint: [
    'The file was changed after preset {name} was applied. Applying or un-applying keeps your text as a new preset.',
    '应用预设 {name} 之后，文件被修改过。再次应用或撤下时，你的内容会另存为新预设。',
  ],
  outdatedHint: ['Preset {name} has changed since it was applied.', '预设 {name} 在应用之后有改动。'],
  saveInto: ['Save into {name}', '保存到 {name}'],
  applyAgain: ['Apply again', '重新应用'],
  saveAsPreset: ['Save as a preset', '另存为预设'],
  backups: ['Backups', '备份'],
  backupsTitle: ['Backups of AGENTS.md', 'AGENTS.md 的备份'],
  backupsIntro: [
    'The last five texts that were replaced. Restoring one makes it a preset and applies it.',
    '最近被替换的五份内容。恢复时会把它存为预设并应用到所有位置。',
  ],
  restore: ['Restore', '恢复'],

  quick: ['Quick prompts', '快捷提示词'],
  quickIntro: [
    'Saved text for the composer: type / to pick one. The model sees it only when you send it.',
    '供输入框使用的常用文字：输入 / 即可选用。只有发送之后模型才会看到。',
  ],
  noQuick: [
    'No quick prompts yet. Save a request that you often type.',
    '还没有快捷提示词。可以把常用的请求存在这里。',
  ],
  newQuick: ['New quick prompt', '新建快捷提示词'],
})
