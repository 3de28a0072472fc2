// The "Quick prompts" section of the `/` menu. A pick puts the text in the composer and sends nothing.
import { HostMenu } from './HostMenu.ts'
import { iconOf } from './rows.tsx'
import { strings } from './strings.ts'
import { menuTop } from './top.ts'
import type { MenuServices, Source } from './types.ts'

export function promptsSource(services: MenuServices): Source {
  return {
    trigger: '/',
    name: 'toolroom-prompts',
    order: 1.5,
    showGroupTitle: false,
    async candidates({ sessionId }, request) {
      const menu = new HostMenu(services, sessionId)
      const query = request.query.toLowerCase()
      const matches = (await menuTop(menu.layer)).quickPrompts.filter(({ name }) => name.toLowerCase().includes(query))
      if (matches.length > 0) await menu.afterHostRows()
      return matches.map(({ name, description, body }) => ({
        name,
        description: description || body.slice(0, 120),
        section: strings.now('quickPrompts'),
        icon: iconOf('edit', 'drilled' in request),
        value: body,
      }))
    },
    onPick: ({ candidate }) => ({ text: candidate.value }),
  }
}
