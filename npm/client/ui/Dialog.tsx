import { type ReactNode, useId, useLayoutEffect, useRef } from 'react'
import { useAction } from '../data/useAction.ts'
import type { DraftState } from '../data/useDraft.ts'
import { useStrings } from '../host/language.ts'
import { Button } from './controls.tsx'
import { Callout, Notice } from './layout.tsx'
import './overlays.css'
import { Progress, type ProgressProps } from './Progress.tsx'
import { common } from './strings.ts'
import { useEscape } from './useEscape.ts'

export interface DialogProps {
  title: string
  onClose(): void
  /** Makes it a form. The dialog closes when the work succeeds, unless it `staysOpen`, and shows any error. */
  submit?: { label: string; run(): Promise<unknown>; isDanger?: boolean; disabled?: boolean; staysOpen?: boolean }
  /** Long work. While it runs, Cancel stops it and leaves the dialog open. Escape lets it go on. */
  progress?: ProgressProps
  /** More buttons, at the start of the footer. */
  actions?: ReactNode
  /** Its unsaved edits. Cancel discards them, and Escape keeps them. */
  draft?: DraftState
  isWide?: boolean
  children: ReactNode
}

/** Open for as long as it is rendered. */
export function Dialog(props: DialogProps): ReactNode {
  const { title, onClose, submit, progress, actions, draft, isWide, children } = props
  const t = useStrings(common)
  const titleId = useId()
  const element = useRef<HTMLDialogElement>(null)
  const action = useAction()
  useEscape(onClose)
  useLayoutEffect(() => {
    const dialog = element.current
    dialog?.showModal()
    dialog?.querySelector<HTMLElement>('.tr-dialog-body .tr-input:enabled')?.focus()
    return () => dialog?.close()
  }, [])

  function onSubmit(event: Event): void {
    event.preventDefault()
    event.stopPropagation()
    if (submit && !action.isBusy) void action.run(submit.run, submit.staysOpen ? undefined : onClose)
  }

  // On the form itself: inside another dialog's form, the event never bubbles as far as React.
  useLayoutEffect(() => {
    const form = element.current?.querySelector('form')
    form?.addEventListener('submit', onSubmit)
    return () => form?.removeEventListener('submit', onSubmit)
  })

  function cancel(): void {
    draft?.discard()
    onClose()
  }

  return (
    <dialog ref={element} className="tr-root tr-dialog" data-wide={isWide || undefined} aria-labelledby={titleId}>
      <form>
        <div className="tr-toolbar">
          <h2 id={titleId} className="tr-grow">
            {/* A menu's item often lends its words, with the dots that promise a dialog. */}
            {title.replace(/…$/, '')}
          </h2>
          <Button variant="ghost" icon="close" aria-label={t('close')} onClick={onClose} />
        </div>
        <div className="tr-dialog-body tr-stack">
          {draft?.isRestored && (
            <Callout tone="accent" text={t('draftBack')}>
              <Button onClick={draft.discard}>{t('discardDraft')}</Button>
            </Callout>
          )}
          {children}
        </div>
        {progress && <Progress {...progress} />}
        {action.error && <Notice tone="error">{action.error.message}</Notice>}
        {(submit || actions) && (
          <div className="tr-toolbar">
            {actions}
            <span className="tr-grow" />
            {submit && !progress?.job.isRunning && <Button onClick={cancel}>{t('cancel')}</Button>}
            {submit && (
              <Button
                type="submit"
                variant={submit.isDanger ? 'danger' : 'primary'}
                disabled={submit.disabled}
                // A button that is really disabled drops the keyboard's focus.
                aria-disabled={action.isBusy}
              >
                {submit.label}
              </Button>
            )}
          </div>
        )}
      </form>
    </dialog>
  )
}
