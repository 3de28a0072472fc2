// Small pieces that the lists and the dialogs share.
import type { ReactNode } from 'react'
import type { SessionDetail, SpokenText } from '../../../index.d.ts'
import { useStrings } from '../host/language.ts'
import { Select } from '../ui/controls.tsx'
import { Markdown } from '../ui/Markdown.tsx'
import { strings } from './strings.ts'
import type { Selection } from './useSelection.ts'

/** Ticks several rows or one. Its label is for screen readers. */
export function Tick({ label, ids, selection }: { label: string; ids: string[]; selection: Selection }): ReactNode {
  return (
    <label className="tr-checkbox tr-session-tick">
      <input
        type="checkbox"
        aria-label={label}
        checked={ids.every((id) => selection.has(id))}
        onChange={({ target }) => selection.set(ids, target.checked)}
      />
    </label>
  )
}

export function TitleButton({ title, onClick }: { title: string; onClick(): void }): ReactNode {
  return (
    <button type="button" className="tr-session-title" aria-haspopup="dialog" onClick={onClick}>
      {title}
    </button>
  )
}

/** What people typed is shown as typed, and replies as Markdown. Neither ever becomes HTML. */
export function Messages({ messages }: { messages: SpokenText[] }): ReactNode {
  const t = useStrings(strings)
  return (
    <div className="tr-stack tr-session-messages" role="log" aria-live="off" aria-label={t('preview')} tabIndex={0}>
      {messages.map(({ role, text }, at) => (
        <div key={at} data-role={role}>
          {(role === 'user' || messages[at - 1]?.role !== role) && <p className="tr-muted">{t(role)}</p>}
          {role === 'user' ? <p className="tr-session-typed">{text}</p> : <Markdown text={text} />}
        </div>
      ))}
    </div>
  )
}

export function Highlighted({ text, marks }: { text: string; marks: [number, number][] }): ReactNode {
  return (
    <p className="tr-session-snippet">
      {marks.flatMap(([from, to], at) => [
        text.slice(marks[at - 1]?.[1] ?? 0, from),
        <mark key={from}>{text.slice(from, to)}</mark>,
      ])}
      {text.slice(marks.at(-1)?.[1] ?? 0)}
    </p>
  )
}

export function DetailSelect(props: { value: SessionDetail; onChange(detail: SessionDetail): void }): ReactNode {
  const t = useStrings(strings)
  const options = (['text', 'tools', 'reasoning'] as const).map((value) => ({ value, label: t(value) }))
  return <Select label={t('detail')} options={options} {...props} />
}
