import type { ReactNode } from 'react'
import { act } from '../data/useAction.ts'
import { useQuery } from '../data/useQuery.ts'
import { defineStrings, useStrings } from '../host/language.ts'
import { Badge, Disclosure, List, Loaded } from '../ui/layout.tsx'
import { SwitchRow } from '../ui/SwitchRow.tsx'

export const strings = defineStrings({
  title: ['What the model is told', '告知模型的内容'],
  intro: [
    'These hold for every conversation. They stop the text, not the tools.',
    '对所有对话生效。关闭后只是不再发送文字，工具不受影响。',
  ],
  off: ['{count} off', '{count} 项已关闭'],
  scene: ['Scene', '场景'],
  sceneNote: ["The scene's name and description.", '场景的名称和描述。'],
  memory: ['Memories', '记忆'],
  memoryNote: ['The memories that are on.', '已开启的记忆。'],
  mcp: ['Server notes', '服务器备注'],
  mcpNote: ['Your notes on MCP servers.', '你为 MCP 服务器写的备注。'],
  skills: ['Skill list', '技能列表'],
  skillsNote: ["Off also stops DSH's own list of skills.", '关闭后，DSH 自带的技能列表也不再发送。'],
  subagents: ['Subagent list', '子代理列表'],
  subagentsNote: ['The subagents that it may hand work to.', '可以委派任务的子代理。'],
  prompt: ['Prompt', '提示词'],
  promptNote: [
    "The prompt preset. Off also stops DSH's global AGENTS.md.",
    '提示词预设。关闭后，DSH 的全局 AGENTS.md 也不再发送。',
  ],
  cli: ['Command-line tools', '命令行工具'],
  cliNote: ['The programs that you have told it about.', '你告诉模型的那些程序。'],
  forced: ['Also in minimal mode', '极简模式下也发送'],
  forcedNote: [
    'Agent presets such as Minimal ask for a bare prompt, so they normally get none of this.',
    '“极简”等代理预设只使用最基本的提示词，默认不发送以上任何内容。',
  ],
})

export const DOMAINS = ['scene', 'memory', 'mcp', 'skills', 'subagents', 'prompt', 'cli'] as const

export function InjectionSection(): ReactNode {
  const t = useStrings(strings)
  const injection = useQuery('injection.get', {})
  const count = DOMAINS.filter((domain) => injection.data?.domains[domain] === false).length
  return (
    <Disclosure title={t('title')} badges={count > 0 && <Badge tone="warn">{t('off', { count })}</Badge>}>
      <p className="tr-muted">{t('intro')}</p>
      <Loaded query={injection}>
        {({ domains, forced }) => (
          <List label={t('title')}>
            {DOMAINS.map((domain) => (
              <SwitchRow
                key={domain}
                title={t(domain)}
                detail={t(`${domain}Note`)}
                checked={domains[domain] === true}
                onChange={(on) => act('injection.set', { domains: { [domain]: on } })}
              />
            ))}
            <SwitchRow
              title={t('forced')}
              detail={t('forcedNote')}
              checked={forced}
              onChange={(on) => act('injection.set', { forced: on })}
            />
          </List>
        )}
      </Loaded>
    </Disclosure>
  )
}
