import { type ReactNode, useState } from 'react'
import { useStrings } from '../host/language.ts'
import { Button } from '../ui/controls.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Toolbar } from '../ui/layout.tsx'
import { ConfirmDialog } from '../ui/questions.tsx'
import { useDialog } from '../ui/useDialog.tsx'
import { Bin, type Question } from './Bin.tsx'
import { Changes } from './Changes.tsx'
import { strings } from './strings.ts'

const VIEWS = ['changes', 'bin'] as const

export function HistoryButton(): ReactNode {
  const t = useStrings(strings)
  const [view, setView] = useState<(typeof VIEWS)[number]>()
  const [question, open] = useDialog()
  const ask = ({ warning, run }: Question): void =>
    open(ConfirmDialog, { title: t('purge'), text: warning, submit: { label: t('purge'), run, isDanger: true } })
  return (
    <>
      <Button icon="clock" onClick={() => setView('changes')}>
        {t('history')}
      </Button>
      {view && (
        <Dialog title={t('history')} onClose={() => setView(undefined)}>
          <Toolbar>
            {VIEWS.map((name) => (
              <Button key={name} aria-pressed={name === view} onClick={() => setView(name)}>
                {t(name)}
              </Button>
            ))}
          </Toolbar>
          {view === 'changes' ? <Changes /> : <Bin ask={ask} />}
        </Dialog>
      )}
      {question}
    </>
  )
}
