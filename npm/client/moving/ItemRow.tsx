import type { ReactNode } from 'react'
import type { MovedItem } from '../../../index.d.ts'
import { useStrings } from '../host/language.ts'
import { Checkbox, TextField } from '../ui/controls.tsx'
import { Diff } from '../ui/Diff.tsx'
import { Badge, Disclosure, Notice } from '../ui/layout.tsx'
import { kinds, strings } from './strings.ts'

interface ItemRowProps {
  item: MovedItem
  isTicked: boolean
  onTick(isTicked: boolean): void
  secrets: Record<string, string>
  onSecret(key: string, value: string): void
  children?: ReactNode
}

export function ItemRow({ item, isTicked, onTick, secrets, onSecret, children }: ItemRowProps): ReactNode {
  const [t, kind] = [useStrings(strings), useStrings(kinds)]
  const { name, outcome } = item
  return (
    <li className="tr-row tr-moved-row">
      <Checkbox
        label={name}
        checked={isTicked}
        disabled={outcome === 'taken' || outcome === 'edited' || !!item.within}
        onChange={onTick}
      >
        <Badge>{kind(item.kind)}</Badge>
        {outcome !== 'add' && outcome !== 'same' && <Badge tone="warn">{t(outcome, { name: item.savedAs })}</Badge>}
        {item.startsOff && !item.within && outcome !== 'update' && outcome !== 'taken' && (
          <Badge>{t('startsOff')}</Badge>
        )}
        {item.alsoIn.length > 0 && <Badge>{t('alsoIn', { sources: item.alsoIn.join(t('comma')) })}</Badge>}
      </Checkbox>
      {item.detail && <p className="tr-muted tr-row-detail">{item.detail}</p>}
      {item.uses.length > 0 && <code className="tr-code">{item.uses.join('\n')}</code>}
      {item.findings.length > 0 && (
        <Notice tone="warn">
          {[t('findings'), ...item.findings.map(({ file, line, message }) => `${file}:${line}  ${message}`)].join('\n')}
        </Notice>
      )}
      {item.diff && (
        <Disclosure title={t('whatChanges')} isOpen={item.diff.length < 2000}>
          <Diff text={item.diff} />
        </Disclosure>
      )}
      {isTicked &&
        item.asks.map(({ key, label, isSecret }) => (
          <TextField
            key={key}
            type={isSecret ? 'password' : 'text'}
            label={t('secretFor', { label, name })}
            placeholder={t('later')}
            value={secrets[key] ?? ''}
            onChange={(value) => onSecret(key, value)}
          />
        ))}
      {children}
    </li>
  )
}
