import type { ReactNode } from 'react'
import { act } from '../data/useAction.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { Button } from '../ui/controls.tsx'
import { Callout, Disclosure, List } from '../ui/layout.tsx'
import { SwitchRow } from '../ui/SwitchRow.tsx'
import { strings } from './strings.ts'

/** It stands until the user has answered it once. */
export function LearningOffer(): ReactNode {
  const t = useStrings(strings)
  if (useQuery('settings.get', {}).data?.learn !== null) return null
  return (
    <Callout tone="accent" text={`${t('learnOffer')} ${t('learnCost')}`}>
      <Button onClick={() => act('settings.set', { learn: true })}>{t('turnOn')}</Button>
      <Button variant="ghost" onClick={() => act('settings.set', { learn: false })}>
        {t('noThanks')}
      </Button>
    </Callout>
  )
}

export function LearningSettings(): ReactNode {
  const [t, settings] = [useStrings(strings), useQuery('settings.get', {}).data]
  if (!settings) return null
  return (
    <Disclosure title={t('settings')}>
      <List label={t('settings')}>
        <SwitchRow
          title={t('recall')}
          detail={t('recallHint')}
          checked={settings.recallConversations}
          onChange={(recallConversations) => act('settings.set', { recallConversations })}
        />
        <SwitchRow
          title={t('learn')}
          detail={t('learnCost')}
          checked={settings.learn === true}
          onChange={(learn) => act('settings.set', { learn })}
        />
      </List>
    </Disclosure>
  )
}
