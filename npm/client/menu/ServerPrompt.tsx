// A server makes its prompt's text on request, which the menu cannot wait for. This asks for it beside the composer.
import { type ReactNode, useState } from 'react'
import type { MenuPrompt } from '../../../index.d.ts'
import { call } from '../data/api.ts'
import { useLatest, useOnMount } from '../data/hooks.ts'
import { createStore, useStore } from '../data/store.ts'
import { showError } from '../data/useAction.ts'
import { useStrings } from '../host/language.ts'
import { useCurrentConversation, useHost } from '../host/slots.ts'
import { TextField } from '../ui/controls.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Leftover } from './Leftover.tsx'
import { strings } from './strings.ts'

export const pickedPrompt = createStore<{ sessionId: string; prompt: MenuPrompt } | undefined>(undefined)

export function ServerPrompt(): ReactNode {
  const [picked, { sessionId }] = [useStore(pickedPrompt), useHost()]
  return (
    <>
      <Leftover />
      {picked && picked.sessionId === sessionId && (
        <Filling key={`${picked.prompt.maker}/${picked.prompt.name}`} prompt={picked.prompt} />
      )}
    </>
  )
}

function Filling({ prompt }: { prompt: MenuPrompt }): ReactNode {
  const [t, { inputActions, useInput }, conversation] = [useStrings(strings), useHost(), useCurrentConversation()]
  const [values, setValues] = useState<Record<string, string>>({})
  const draft = useLatest(useInput?.((input) => input.draft) ?? '')

  /** While its text is fetched, the user may cancel or pick another. */
  function isStillPicked(): boolean {
    const { maker, name } = pickedPrompt.get()?.prompt ?? {}
    return maker === prompt.maker && name === prompt.name
  }

  function close(): void {
    if (isStillPicked()) pickedPrompt.set(undefined)
  }

  async function fill(): Promise<void> {
    const layer = conversation && { chat: conversation.id, workspace: conversation.workspace }
    const given = Object.fromEntries(Object.entries(values).filter(([, value]) => value !== ''))
    const args = { name: prompt.maker!, prompt: prompt.name, arguments: given, layer }
    const { text } = await call('mcp.prompt', args, { from: 'menu' })
    if (isStillPicked()) inputActions?.setDraft(draft.current + text)
  }

  const hasArguments = prompt.arguments.length > 0
  useOnMount(() => hasArguments || fill().catch(showError).finally(close))
  if (!hasArguments) return null
  return (
    <Dialog title={`${prompt.maker}/${prompt.name}`} submit={{ label: t('insert'), run: fill }} onClose={close}>
      {prompt.description && <p className="tr-muted">{prompt.description}</p>}
      {prompt.arguments.map(({ name, description, required }) => (
        <TextField
          key={name}
          label={name}
          hint={description}
          required={required}
          value={Object.hasOwn(values, name) ? values[name]! : ''}
          onChange={(value) => setValues({ ...values, [name]: value })}
        />
      ))}
    </Dialog>
  )
}
