import { type ReactNode, useState } from 'react'
import { useStrings } from '../host/language.ts'
import { Button } from '../ui/controls.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { ContextView } from './ContextView.tsx'
import { strings } from './strings.ts'

export function ContextButton(): ReactNode {
  const t = useStrings(strings)
  const [isOpen, setOpen] = useState(false)
  return (
    <>
      <Button icon="chart" onClick={() => setOpen(true)}>
        {t('button')}
      </Button>
      {isOpen && (
        <Dialog title={t('title')} isWide onClose={() => setOpen(false)}>
          <ContextView />
        </Dialog>
      )}
    </>
  )
}
