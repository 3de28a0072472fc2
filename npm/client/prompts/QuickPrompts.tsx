import type { ReactNode } from 'react'
import { act } from '../data/useAction.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { ItemSwitch } from '../scope/ItemSwitch.tsx'
import { useLayer } from '../scope/layer.ts'
import { Button } from '../ui/controls.tsx'
import { List, Loaded, Row, Section } from '../ui/layout.tsx'
import { byName } from '../ui/format.ts'
import { common } from '../ui/strings.ts'
import type { ListProps } from './PromptEditor.tsx'
import { strings } from './strings.ts'

export function QuickPrompts({ isShown, onEdit }: ListProps): ReactNode {
  const [t, c] = [useStrings(strings), useStrings(common)]
  const prompts = useQuery('quickPrompt.list', { layer: useLayer() })
  return (
    <Section
      title={t('quick')}
      actions={
        <Button icon="plus" onClick={() => onEdit({ kind: 'quickPrompt' })}>
          {t('newQuick')}
        </Button>
      }
    >
      <p className="tr-muted">{t('quickIntro')}</p>
      <Loaded query={prompts}>
        {({ items }) => (
          <List label={t('quick')} empty={t(items.length === 0 ? 'noQuick' : 'noMatch')}>
            {byName(items)
              .filter(isShown)
              .map((prompt) => (
                <Row
                  key={prompt.name}
                  title={prompt.name}
                  detail={<p className="tr-excerpt">{prompt.description || prompt.body.slice(0, 300)}</p>}
                  actions={
                    <ItemSwitch
                      kind="quick-prompt"
                      id={prompt.name}
                      decision={prompt}
                      more={[
                        { label: c('editOrRename'), onSelect: () => onEdit({ kind: 'quickPrompt', prompt }) },
                        { label: c('delete'), onSelect: () => act('quickPrompt.remove', { name: prompt.name }) },
                      ]}
                    />
                  }
                />
              ))}
          </List>
        )}
      </Loaded>
    </Section>
  )
}
