import { type ReactNode, useState } from 'react'
import type { MemoryBudget } from '../../../index.d.ts'
import { change } from '../data/useAction.ts'
import { useStrings } from '../host/language.ts'
import { Button, TextField } from '../ui/controls.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { formatSize, some } from '../ui/format.ts'
import { Notice, Toolbar } from '../ui/layout.tsx'
import { common } from '../ui/strings.ts'
import { strings } from './strings.ts'

const KIB = 1024

/** How much of the budget is used and what it leaves out. `children` end its line. */
export function Budget({ budget, children }: { budget: MemoryBudget; children: ReactNode }): ReactNode {
  const [t, c] = [useStrings(strings), useStrings(common)]
  const { used, limit, skipped } = budget
  const [typed, setTyped] = useState<string>()
  const save = (): Promise<unknown> => change('settings.set', { memoryBudgetBytes: Math.round(Number(typed) * KIB) })
  return (
    <>
      <Toolbar>
        <span className="tr-memory-budget" aria-hidden="true">
          <span style={{ width: `${(100 * used) / (limit || 1)}%` }} />
        </span>
        <span className="tr-muted">{t('budgetUse', { used: formatSize(used), limit: formatSize(limit) })}</span>
        <Button
          variant="ghost"
          icon="edit"
          aria-label={t('budget')}
          title={t('budget')}
          onClick={() => setTyped(String(Math.round(limit / KIB)))}
        />
        <span className="tr-grow" />
        {children}
      </Toolbar>
      {skipped.length > 0 && <Notice tone="warn">{t('skipped', { names: some(skipped) })}</Notice>}
      {typed !== undefined && (
        <Dialog
          title={t('budget')}
          submit={{ label: c('save'), run: save, disabled: !/^\d{1,6}$/.test(typed) }}
          onClose={() => setTyped(undefined)}
        >
          <TextField type="number" label={t('budgetField')} hint={t('budgetHint')} value={typed} onChange={setTyped} />
        </Dialog>
      )}
    </>
  )
}
