// The host loads a skill that the user invoked as `/name` without telling its provider what followed the name.
import type { ServedSkill } from '../../../index.d.ts'
import type { Message } from '../compat/types.ts'
import type { Core } from '../core.ts'

export function isInvocation({ source }: Message): boolean {
  return source?.kind === 'skill-invocation'
}

/** Swaps each invoked skill's text for the same with its arguments filled in. */
export function withArguments(core: Core, served: ServedSkill[], messages: Message[]): Promise<Message[]> {
  const typed = messages.filter(({ source }) => source?.kind === 'user').flatMap(({ content }) => content)
  async function fill(message: Message): Promise<Message> {
    const { name, file } = served.find((skill) => isInvocation(message) && skill.name === message.source?.name) ?? {}
    if (!name || !file) return message
    const said = typed.findLast(({ text }) => text?.includes(`/${name}`))?.text?.toWellFormed() ?? ''
    const [plain, filled] = await Promise.all(
      [undefined, said].map((it) => core.call('skill.load', { name, file, said: it })),
    )
    if (!plain || !filled) return message
    const swap = (text: string): string => text.replace(plain.content, () => filled.content)
    return {
      ...message,
      content: message.content.map((block) => (block.text ? { ...block, text: swap(block.text) } : block)),
    }
  }
  return Promise.all(messages.map(fill))
}
