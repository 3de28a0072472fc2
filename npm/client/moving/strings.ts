import { defineStrings } from '../host/language.ts'

export const strings = defineStrings({
  moveInDetail: [
    'From an earlier DSH plugin, or from Claude Code, Cursor, Codex, Trae, Qoder and other agents.',
    '来自旧的 DSH 插件，或 Claude Code、Cursor、Codex、Trae、Qoder 等智能体。',
  ],
  turnOn: ['Switch the ticked servers and bundles on', '开启勾选的服务器和套件'],
  turnOnForeign: [
    'Switch on the ticked servers and bundles of other agents',
    '开启勾选的、来自其他智能体的服务器和套件',
  ],
  edited: ['Kept: you have edited it', '已保留：你修改过它'],
  findings: [
    'Worth a look. These checks are simple, and finding nothing proves nothing:',
    '建议查看。这些检查很简单，没有发现问题并不代表安全：',
  ],
  whatChanges: ['What changes', '有何变化'],
  replacePack: ['Replace the scene that is in that folder', '替换该文件夹中已有的场景'],
  parts: ['Include', '包含'],
  switches: ['Switches', '开关'],
  settings: ['Settings', '设置'],
  repository: ["This project's set-up for other agents", '本项目为其他智能体准备的配置'],
  repositoryIntro: [
    'Check what it would run. It holds in this project alone, and you are asked again if a command changes.',
    '请检查它将运行的内容。它只在本项目中生效，命令变化时会再次询问。',
  ],
  repositorynew: ['This project has {places}. Use that here?', '本项目带有 {places}，要在这里使用吗？'],
  repositorychanged: [
    "This project's servers have changed. The change has no effect until you accept it.",
    '本项目的服务器有变化。在你接受之前，变化不会生效。',
  ],
  repositoryaccepted: ['{places} is in use here.', '这里正在使用 {places}。'],
  repositorydeclined: ['{places} is not used.', '未使用 {places}。'],
  title: ['Moving in, sharing and leaving', '迁入、分享与卸载'],
  review: ['Review…', '查看…'],
  notNow: ['Not now', '暂不'],
  offer: [
    'Found a set-up in {sources}. Bring it in? Their files are not changed.',
    '在 {sources} 中发现了现有配置，要迁入吗？原文件不会被改动。',
  ],
  comma: [', ', '、'],

  moveIn: ['Move in', '迁入'],
  look: ['Find set-ups…', '查找配置…'],
  nothingFound: [
    'Nothing was found on this machine. If your set-up is in a file or a folder, use Import.',
    '本机上没有找到可迁入的内容。如果配置在文件或文件夹中，请使用“导入”。',
  ],

  importTitle: ['Import', '导入'],
  importDetail: [
    'A scene pack, a snapshot, or any file, folder or repository with servers, skills, subagents or transcripts.',
    '场景包、快照，或任何含有服务器、技能、子代理、对话记录的文件、文件夹或仓库。',
  ],
  importButton: ['Import…', '导入…'],
  source: ['Path or git URL', '路径或 git URL'],
  sourceHint: [
    'A path is on the machine that runs DSH. You see a preview first.',
    '路径指运行 DSH 的机器。导入前会先显示预览。',
  ],
  chooseFile: ['Choose a file…', '选择文件…'],
  chooseFiles: ['Choose files…', '选择文件…'],
  otherSource: ['Another source…', '换一个来源…'],
  skillSources: [
    'A skill is a folder with a SKILL.md, or one .md file. A ZIP or a repository may hold many.',
    '技能是含有 SKILL.md 的文件夹，或单个 .md 文件。ZIP 或仓库中可以有多个技能。',
  ],
  personaSources: [
    "Other agents' .md or .toml files, alone or in a folder, a ZIP or a repository. They start off.",
    '其他智能体的 .md 或 .toml 文件，可以单独提供，也可以放在文件夹、ZIP 或仓库中。导入后默认关闭。',
  ],
  memorySources: [
    'Markdown files, or a ZIP whose folders are scenes. Nothing is overwritten.',
    'Markdown 文件，或以文件夹表示场景的 ZIP。不会覆盖已有内容。',
  ],
  preview: ['Preview', '预览'],
  reading: ['Reading…', '正在读取…'],
  packTitle: ['Import a scene pack', '导入场景包'],
  packIntro: [
    'Check what it would run. Its items are on only in its scene.',
    '请检查它将运行的内容。其中的条目只在该场景中开启。',
  ],
  snapshotIntro: [
    'Check what it would run: servers that were on will be on here too.',
    '请检查它将运行的内容：原先开启的服务器在这里也会开启。',
  ],
  snapshotImport: ['Import a snapshot', '导入快照'],

  share: ['Share a scene', '分享场景'],
  shareDetail: [
    'One file with the scene and all that it turns on. It names the secrets that it needs, and holds none.',
    '把场景及其开启的全部内容打成一个文件。只列出所需密钥的名称，不含密钥。',
  ],
  shareButton: ['Export a scene…', '导出场景…'],
  scene: ['Scene', '场景'],
  noScenes: ['There is no scene yet. Create one on the Scenes tab.', '还没有场景。请先在“场景”标签页创建。'],
  saveAs: ['Save as', '保存为'],
  asZip: ['A ZIP file to download', '下载 ZIP 文件'],
  asProject: ["This project's .dsh/scene, for the team", '本项目的 .dsh/scene（供团队使用）'],
  asFolder: ['Another folder', '其他文件夹'],
  folder: ['Folder', '文件夹'],
  leftOut: ['Exported, but note:', '已导出，请注意：'],

  snapshot: ['Snapshot', '快照'],
  snapshotDetail: [
    'Every scene, server, skill, memory, subagent, prompt, switch and setting, for another machine.',
    '全部场景、服务器、技能、记忆、子代理、提示词、开关和设置，用于迁到另一台机器。',
  ],
  snapshotButton: ['Export all…', '全部导出…'],
  withSecrets: ['Include the secrets', '包含密钥'],
  withSecretsHint: [
    'They are written in clear, so this needs the access token. Without them, the import asks for each.',
    '密钥以明文写入，因此需要访问令牌。不包含时，导入时会逐一询问。',
  ],

  project: ["This project's scene", '本项目的场景'],
  projectNew: [
    'This project has a scene, “{scene}”. Use it in this workspace?',
    '本项目带有场景“{scene}”，要在此工作区使用吗？',
  ],
  projectChanged: [
    "The project's scene “{scene}” has changed. The change has no effect until you accept it.",
    '本项目的场景“{scene}”有变化。在你接受之前，变化不会生效。',
  ],
  projectAccepted: ['You accepted “{scene}” as it is now.', '你已接受当前版本的“{scene}”。'],
  projectDeclined: ['You declined “{scene}”.', '你已拒绝“{scene}”。'],
  projectBroken: ["The project's scene cannot be read. {cause}", '无法读取本项目的场景。{cause}'],
  decline: ['No, thanks', '不使用'],
  accept: ['Use in this workspace', '在此工作区使用'],

  eject: ['Prepare to uninstall', '准备卸载'],
  ejectDetail: [
    'Hands the servers and skills that are on everywhere to DSH, so that they keep working without Toolroom.',
    '把全局开启的服务器和技能交给 DSH，卸载 Toolroom 后仍可使用。',
  ],
  ejectButton: ['Prepare to uninstall…', '准备卸载…'],
  ejectRun: ['Hand over to DSH', '交给 DSH'],
  ejectServers: ['Servers written to {path}', '写入 {path} 的服务器'],
  ejectServerSecrets: ['{name} (secrets: {secrets})', '{name}（密钥：{secrets}）'],
  ejectSecrets: ['Their secrets will be written in clear to {path}.', '它们的密钥将以明文写入 {path}。'],
  ejectRows: ['Rows already in a patch file', '补丁文件中已有的行'],
  ejectSkills: ['Skills copied to {path}', '复制到 {path} 的技能'],
  ejectLeft: ['What stays behind', '不会带走的内容'],
  ejectNothing: ['There is nothing to hand over.', '没有需要交给 DSH 的内容。'],
  ejectNext: [
    'You can now remove the plugin with this command. To stay, undo this in the history.',
    '现在可以用下面的命令卸载插件。如果不想卸载，可在历史记录中撤销。',
  ],

  importCount: ['Import {count}', '导入 {count} 项'],
  allFrom: ['All from {source}', '{source} 的全部内容'],
  alreadyHere: ['Already here: {count}', '已存在：{count} 项'],
  transcripts: ['Transcripts, as conversations: {count}', '对话记录（导入为对话）：{count} 个'],
  rename: ['Name taken: saved as {name}', '名称已被占用，保存为 {name}'],
  update: ['Updates {name}', '更新 {name}'],
  taken: ['Skipped: the name is taken', '已跳过：名称已被占用'],
  removed: ['You deleted this earlier', '你之前删除过'],
  startsOff: ['Starts off', '初始关闭'],
  alsoIn: ['Also in {sources}', '也见于 {sources}'],
  secretFor: ['{label} for {name}', '{name} 的 {label}'],
  later: ['Or enter it later on the MCP tab', '也可稍后在 MCP 标签页填写'],
  notes: ['Notes', '说明'],
  problems: ['Could not be read', '无法读取的内容'],
})

export const kinds = defineStrings({
  bundle: ['Bundle', '套件'],
  mcp: ['Server', '服务器'],
  skill: ['Skill', '技能'],
  persona: ['Subagent', '子代理'],
  preset: ['Preset', '预设'],
  'quick-prompt': ['Quick prompt', '快捷提示词'],
  cli: ['CLI', 'CLI'],
  scene: ['Scene', '场景'],
  memory: ['Memory', '记忆'],
  setup: ['Set-up', '配置'],
})
