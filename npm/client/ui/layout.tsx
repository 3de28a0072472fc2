// The few shapes that every tab is made of.
import { Children, type ReactNode, useState } from 'react'
import type { Query } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { refresh } from '../data/revision.ts'
import { Button } from './controls.tsx'
import { Icon } from './Icon.tsx'
import './layout.css'
import { answerSpotlight, holdsSought } from './spotlight.ts'
import { common } from './strings.ts'

export type Tone = 'neutral' | 'accent' | 'success' | 'warn' | 'error'

export function Badge({
  tone = 'neutral',
  title,
  children,
}: {
  tone?: Tone
  title?: string
  children: ReactNode
}): ReactNode {
  return (
    <span className="tr-badge" data-tone={tone} title={title}>
      {children}
    </span>
  )
}

export function Notice({ tone = 'neutral', children }: { tone?: Tone; children: ReactNode }): ReactNode {
  return (
    <div className="tr-notice" data-tone={tone} role={tone === 'error' ? 'alert' : 'note'}>
      {children}
    </div>
  )
}

/** A notice with buttons, its `children`, at the end of its line. */
export function Callout({ tone, text, children }: { tone?: Tone; text: string; children: ReactNode }): ReactNode {
  return (
    <Notice tone={tone}>
      <Toolbar>
        <span className="tr-grow">{text}</span>
        {children}
      </Toolbar>
    </Notice>
  )
}

/** A line of controls. A text field or a `tr-grow` element takes the room that is left. */
export function Toolbar({ children }: { children: ReactNode }): ReactNode {
  return <div className="tr-toolbar">{children}</div>
}

export function Section({
  title,
  actions,
  children,
}: {
  title: string
  actions?: ReactNode
  children: ReactNode
}): ReactNode {
  return (
    <section className="tr-stack">
      <Toolbar>
        <h3 className="tr-grow">{title}</h3>
        {actions}
      </Toolbar>
      {children}
    </section>
  )
}

interface DisclosureProps {
  title: ReactNode
  badges?: ReactNode
  /** Whether it starts open. */
  isOpen?: boolean
  children: ReactNode
}

/** A section that folds. Its content is drawn, and so fetched, only while it is open. */
export function Disclosure({ title, badges, isOpen = false, children }: DisclosureProps): ReactNode {
  const [chosen, choose] = useState<boolean | undefined>(holdsSought(title) || undefined)
  const open = chosen ?? isOpen
  return (
    <section className="tr-stack tr-disclosure">
      <button type="button" aria-expanded={open} onClick={() => choose(!open)}>
        <Icon name={open ? 'down' : 'right'} size={14} />
        <span>{title}</span>
        {badges}
      </button>
      {open && children}
    </section>
  )
}

/** `empty` is said in place of a list that has no rows. */
export function List({ label, empty, children }: { label: string; empty?: string; children: ReactNode }): ReactNode {
  if (empty && Children.count(children) === 0) return <Empty>{empty}</Empty>
  return (
    <ul className="tr-list" aria-label={label}>
      {children}
    </ul>
  )
}

interface RowProps {
  title: ReactNode
  badges?: ReactNode
  detail?: ReactNode
  actions?: ReactNode
  /** Drawn below, across the whole row. */
  children?: ReactNode
}

export function Row({ title, badges, detail, actions, children }: RowProps): ReactNode {
  return (
    <li ref={answerSpotlight} className="tr-row">
      <div className="tr-row-line">
        <div className="tr-grow">
          <div className="tr-row-title">
            <strong>{title}</strong>
            {badges}
          </div>
          {detail && <div className="tr-muted tr-row-detail">{detail}</div>}
        </div>
        <div className="tr-row-actions">{actions}</div>
      </div>
      {children}
    </li>
  )
}

/** Says what to do next where a list has nothing in it. */
export function Empty({ children }: { children: ReactNode }): ReactNode {
  return <div className="tr-empty tr-muted">{children}</div>
}

/** Draws a query's data, or why there is none. */
export function Loaded<T>({ query, children }: { query: Query<T>; children(data: T): ReactNode }): ReactNode {
  const t = useStrings(common)
  if (query.error)
    return (
      <Callout tone="error" text={query.error.message}>
        <Button onClick={refresh}>{t('retry')}</Button>
      </Callout>
    )
  return query.data === undefined ? <p className="tr-muted tr-loading">{t('loading')}</p> : children(query.data)
}
