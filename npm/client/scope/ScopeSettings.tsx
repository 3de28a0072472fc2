import type { ReactNode } from 'react'
import type { Depth, Settings } from '../../../index.d.ts'
import { change, useAction } from '../data/useAction.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { Select } from '../ui/controls.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { List, Loaded, Notice } from '../ui/layout.tsx'
import { SwitchRow } from '../ui/SwitchRow.tsx'
import { strings } from './strings.ts'

export function ScopeSettings({ onClose }: { onClose(): void }): ReactNode {
  const t = useStrings(strings)
  const { error, run } = useAction()
  const set = (changed: Partial<Settings>): void => void run(() => change('settings.set', changed))
  return (
    <Dialog title={t('settings')} onClose={onClose}>
      <Loaded query={useQuery('settings.get', {})}>
        {({ scope, pinNewConversations, previewScenes }) => (
          <>
            <Select<Depth>
              label={t('scope')}
              hideLabel
              hint={t('scopeHint')}
              value={scope}
              options={[
                { value: 'conversation', label: t('scopeConversation') },
                { value: 'workspace', label: t('scopeWorkspace') },
                { value: 'global', label: t('scopeGlobal') },
              ]}
              onChange={(next) => set({ scope: next })}
            />
            <List label={t('settings')}>
              <SwitchRow
                title={t('pinNew')}
                detail={t('pinNewHint')}
                checked={pinNewConversations}
                disabled={scope !== 'conversation'}
                onChange={(on) => set({ pinNewConversations: on })}
              />
              <SwitchRow
                title={t('previewScenes')}
                checked={previewScenes}
                onChange={(on) => set({ previewScenes: on })}
              />
            </List>
          </>
        )}
      </Loaded>
      {error && <Notice tone="error">{error.message}</Notice>}
    </Dialog>
  )
}
