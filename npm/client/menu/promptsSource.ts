// The quick prompts and the servers' prompts in the `/` menu. A pick puts the text in the composer and sends nothing.
import type { MenuPrompt } from '../../../index.d.ts'
import { HostMenu } from './HostMenu.ts'
import { iconOf } from './rows.tsx'
import { pickedPrompt } from './ServerPrompt.tsx'
import { strings } from './strings.ts'
import { menuTop } from './top.ts'
import type { MenuServices, Source } from './types.ts'

export function promptsSource(services: MenuServices): Source {
  let listed = new Map<string, MenuPrompt>()
  return {
    trigger: '/',
    name: 'toolroom-prompts',
    order: 1.5,
    showGroupTitle: false,
    async candidates({ sessionId }, request) {
      const menu = new HostMenu(services, sessionId)
      const { quickPrompts, serverPrompts } = await menuTop(menu.layer)
      const icon = iconOf('edit', 'drilled' in request)
      listed = new Map(serverPrompts.map((prompt) => [`${prompt.maker}/${prompt.name}`, prompt]))
      const matches = [
        ...quickPrompts.map(({ name, description, body }) => ({
          name,
          description: description || body.slice(0, 120),
          section: strings.now('quickPrompts'),
          icon,
          value: body,
        })),
        ...Array.from(listed, ([name, { description }]) => ({
          name,
          description,
          section: strings.now('serverPrompts'),
          icon,
          value: '',
        })),
      ].filter(({ name }) => name.toLowerCase().includes(request.query.toLowerCase()))
      if (matches.length > 0) await menu.afterHostRows()
      return matches
    },
    onPick({ candidate: { name, value }, session: { sessionId } }) {
      const prompt = value === '' && listed.get(name)
      if (prompt) pickedPrompt.set({ sessionId, prompt })
      return { text: value }
    },
  }
}
