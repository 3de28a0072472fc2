import type { ReactNode } from 'react'
import { defineStrings, useStrings } from '../host/language.ts'
import { TAB_NAMES } from '../ui/tab-names.ts'
import { Disclosure, List, Row } from '../ui/layout.tsx'

const strings = defineStrings({
  title: ['How it works, and where data lives', '工作原理与数据位置'],
  layers: [
    "A switch can be set for one conversation, a project or everywhere, and the nearest wins. Toolroom's own files are in:",
    '开关可以针对单个对话、项目或所有位置设置，范围最小的优先。Toolroom 自己的文件位于：',
  ],
  scenes: [
    'A scene bundles what should be on. Leaving it puts everything back.',
    '场景把需要开启的内容打包在一起。离开后一切恢复原样。',
  ],
  mcp: [
    'A server starts when a conversation wants it, and stops after 30 idle minutes.',
    '服务器在对话需要时启动，闲置 30 分钟后停止。',
  ],
  skills: [
    'Skills are read where they are. Switching one never moves or edits it.',
    '技能在原位置读取。开关技能不会移动或修改它。',
  ],
  subagents: [
    'A subagent is a role, with its own tools, that the model can hand a task to.',
    '子代理带有自己的工具，模型可以把任务委派给它。',
  ],
  prompts: [
    'A preset replaces the global instructions. A quick prompt fills the chat box.',
    '预设会替换全局指令；快捷提示词用于填入聊天框。',
  ],
  memories: [
    'Markdown notes, sent once and again when they change. You can edit them by hand.',
    'Markdown 笔记，只在首次和有改动时发送。可以手动编辑。',
  ],
  sessions: [
    "DSH keeps the conversations. Toolroom's search index can be deleted at any time.",
    '对话由 DSH 保存。Toolroom 的搜索索引可以随时删除。',
  ],
  cli: [
    'Tells the model about programs on this computer, which it runs in its shell.',
    '告诉模型这台电脑上有哪些程序，由它在终端中运行。',
  ],
  plugins: [
    "Switching a plugin changes one entry in DSH's config file.",
    '开关插件只会修改 DSH 配置文件中的一个条目。',
  ],
})

const PLACES = {
  scenes: 'state.db',
  mcp: 'state.db, secrets.json',
  skills: 'skills/, ../skills/, ~/.agents/skills/',
  subagents: 'subagents/',
  prompts: 'prompts/, quick-prompts/, ../AGENTS.md',
  memories: 'memories/',
  sessions: '../sessions/, cache.db',
  cli: 'state.db',
  plugins: '../profiles/*/cordis.patch.yml',
}

export function Guide({ dataDir }: { dataDir?: string }): ReactNode {
  const [t, name] = [useStrings(strings), useStrings(defineStrings(TAB_NAMES))]
  return (
    <Disclosure title={t('title')}>
      <p className="tr-muted">
        {t('layers')} <span className="tr-code">{dataDir}</span>
      </p>
      <List label={t('title')}>
        {(Object.keys(PLACES) as (keyof typeof PLACES)[]).map((domain) => (
          <Row
            key={domain}
            title={name(domain)}
            badges={<span className="tr-code tr-muted">{PLACES[domain]}</span>}
            detail={t(domain)}
          />
        ))}
      </List>
    </Disclosure>
  )
}
