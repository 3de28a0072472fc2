import type { ReactNode } from 'react'
import { act } from '../data/useAction.ts'
import { useQuery } from '../data/useQuery.ts'
import { defineStrings, useStrings } from '../host/language.ts'
import { Disclosure, List, Loaded } from '../ui/layout.tsx'
import { SwitchRow } from '../ui/SwitchRow.tsx'

const SKILL_COMMANDS = '/skill-browse, /skill-search, /skill-introduce, /skill-list, /skill-remove'

export const strings = defineStrings({
  title: ['In the chat box', '聊天框'],
  toolsMenu: ['Tools in the / menu', '/ 菜单中的“工具”'],
  toolsMenuNote: [
    'Switch scenes, skills, servers and more without leaving the chat.',
    '无需离开对话即可切换场景、技能、服务器等。',
  ],
  quickPrompts: ['Quick prompts in the / menu', '/ 菜单中的“快捷提示词”'],
  quickPromptsNote: ['A pick fills the chat box and sends nothing.', '选中后只填入聊天框，不会发送。'],
  chip: ['Scene chip', '场景按钮'],
  chipNote: ["Shows the conversation's scene under the chat box.", '在聊天框下方显示当前对话的场景。'],
  sceneCommand: ['The /scene command', '/scene 命令'],
  sceneCommandNote: [
    '/scene Work enters a scene, and /scene off leaves it.',
    '“/scene 工作”进入场景，“/scene off”离开。',
  ],
  skillCommands: ['The skill commands', '技能命令'],
  skillCommandsNote: [SKILL_COMMANDS, SKILL_COMMANDS],
})

export const PARTS = ['toolsMenu', 'quickPrompts', 'chip', 'sceneCommand', 'skillCommands'] as const

export function ChatSection(): ReactNode {
  const t = useStrings(strings)
  const surfaces = useQuery('chat.get', {})
  return (
    <Disclosure title={t('title')}>
      <Loaded query={surfaces}>
        {(on) => (
          <List label={t('title')}>
            {PARTS.map((part) => (
              <SwitchRow
                key={part}
                title={t(part)}
                detail={t(`${part}Note`)}
                checked={on[part]}
                onChange={(next) => act('chat.set', { [part]: next })}
              />
            ))}
          </List>
        )}
      </Loaded>
    </Disclosure>
  )
}
