import { type ReactNode, useState } from 'react'
import type { BudgetState, LayerId } from '../../../index.d.ts'
import { act } from '../data/useAction.ts'
import { useStrings } from '../host/language.ts'
import { layerKey } from '../scope/layer.ts'
import { Button, Checkbox, TextField } from '../ui/controls.tsx'
import { Notice, Section } from '../ui/layout.tsx'
import { strings } from './strings.ts'
import { rounded } from '../ui/format.ts'

/** Takes `8000`, `8,000`, `8k` and their full-width forms. */
function parseTokens(typed: string): number | undefined {
  const [, whole, thousands] =
    /^(?:(\d+|\d{1,3}(?:[, ]\d{3})+)|(\d+(?:\.\d+)?) ?k)$/i.exec(typed.normalize('NFKC').trim()) ?? []
  const tokens = whole ? Number(whole.replace(/\D/g, '')) : Math.round(Number(thousands) * 1000)
  return tokens < 2 ** 32 ? tokens : undefined
}

export function BudgetForm({ layer, budget }: { layer: LayerId; budget: BudgetState }): ReactNode {
  const t = useStrings(strings)
  const { tokens, spent, onTop } = budget
  const isUnlimited = tokens === 'unlimited'
  const isOwn = !!budget.setIn && layerKey(budget.setIn) === layerKey(layer)
  const [typed, setTyped] = useState(isOwn && !isUnlimited ? String(tokens) : '')
  const parsed = parseTokens(typed)
  const apply = (): unknown => parsed !== undefined && act('budget.set', { layer, tokens: parsed })
  return (
    <Section title={t('budget')}>
      <div
        className="tr-toolbar tr-budget"
        onKeyDown={(e) =>
          e.key === 'Enter' && !e.nativeEvent.isComposing && e.target instanceof HTMLInputElement && apply()
        }
      >
        <TextField
          label={t('budgetField')}
          placeholder={isUnlimited ? t('noBudget') : t('inheritedBudget', { tokens })}
          value={typed}
          onChange={setTyped}
        />
        <Button disabled={parsed === undefined} onClick={apply}>
          {t('apply')}
        </Button>
        {isOwn && <Button onClick={() => act('budget.set', { layer, tokens: null })}>{t('lift')}</Button>}
      </div>
      {typed.trim() !== '' && parsed === undefined && <Notice tone="error">{t('notANumber')}</Notice>}
      <Checkbox
        label={t('sendAll')}
        checked={isUnlimited}
        disabled={isUnlimited && !isOwn}
        onChange={(on) => act('budget.set', { layer, tokens: on ? 'unlimited' : null })}
      />
      <p className="tr-muted">{t('budgetHint', { spent: rounded(spent), onTop: rounded(onTop) })}</p>
      {budget.isForToolsOnly && <Notice>{t('toolsOnly')}</Notice>}
    </Section>
  )
}
