import type { ReactNode } from 'react'
import type { PresetPage, PresetRow } from '../../../index.d.ts'
import { TokenFigure } from '../scope/Cost.tsx'
import { act } from '../data/useAction.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { useLayer } from '../scope/layer.ts'
import { AddButton } from '../ui/buttons.tsx'
import { Button } from '../ui/controls.tsx'
import { saveAs } from '../ui/files.ts'
import { Badge, Callout, List, Loaded, Row, Section } from '../ui/layout.tsx'
import { MoreMenu } from '../ui/Menu.tsx'
import { byName } from '../ui/format.ts'
import { common } from '../ui/strings.ts'
import { GlobalFile } from './GlobalFile.tsx'
import type { ListProps } from './PromptEditor.tsx'
import { strings } from './strings.ts'

export function Presets({ isShown, onEdit }: ListProps): ReactNode {
  const t = useStrings(strings)
  const presets = useQuery('preset.list', { layer: useLayer() })
  return (
    <Section
      title={t('presets')}
      actions={<AddButton onClick={() => onEdit({ kind: 'preset' })}>{t('newPreset')}</AddButton>}
    >
      <p className="tr-muted">{t('presetsIntro')}</p>
      <GlobalFile onSaveAs={(body) => onEdit({ kind: 'preset', body })} />
      <Loaded query={presets}>
        {(page) => (
          <>
            <Choice page={page} />
            <List label={t('presets')} empty={t(page.total === 0 ? 'noPresets' : 'noMatch')}>
              {byName(page.items)
                .filter(isShown)
                .map((preset) => (
                  <PresetItem key={preset.name} preset={preset} page={page} onEdit={onEdit} />
                ))}
            </List>
          </>
        )}
      </Loaded>
    </Section>
  )
}

/** Says who chose what holds in the layer, where that is not simply the global file. */
function Choice({ page: { choice, items } }: { page: PresetPage }): ReactNode {
  const t = useStrings(strings)
  const layer = useLayer()
  if (!choice) return null
  const { name, byScene, decidedIn, isOwn } = choice
  const isMissing = name !== null && items.every((preset) => preset.name !== name)
  const byLayer = decidedIn !== 'global' && 'session' in decidedIn ? 'chosenForSession' : 'chosenForWorkspace'
  const sentence = name === null ? 'chosenGlobal' : isMissing ? 'chosenMissing' : byScene ? 'chosenByScene' : byLayer
  return (
    <Callout tone={isMissing ? 'warn' : 'accent'} text={t(sentence, { name: name ?? '', scene: byScene ?? '' })}>
      {isOwn && <Button onClick={() => act('preset.use', { layer, inherit: true })}>{t('inherit')}</Button>}
    </Callout>
  )
}

function PresetItem({
  preset,
  page,
  onEdit,
}: { preset: PresetRow; page: PresetPage } & Pick<ListProps, 'onEdit'>): ReactNode {
  const [t, c] = [useStrings(strings), useStrings(common)]
  const layer = useLayer()
  const { name, description, isApplied, inEffect } = preset
  const isGlobal = page.layer === 'global'
  const isUsed = page.choice?.name === name || (isGlobal && inEffect)
  const read = (): ReturnType<typeof act<'preset.get'>> => act('preset.get', { name })
  return (
    <Row
      title={name}
      badges={
        <>
          {inEffect && <Badge tone="accent">{t('inEffect')}</Badge>}
          {isApplied && <Badge>{t('applied')}</Badge>}
        </>
      }
      detail={description && <p className="tr-excerpt">{description}</p>}
      actions={
        <>
          <TokenFigure tokens={preset.tokens} isSent={inEffect} />
          <Button onClick={() => act('preset.use', { layer, name: isUsed ? null : name })}>
            {t(isUsed ? 'stop' : isGlobal ? 'apply' : 'use')}
          </Button>
          <MoreMenu
            name={name}
            items={[
              {
                label: c('editOrRename'),
                onSelect: () => read().then((prompt) => prompt && onEdit({ kind: 'preset', prompt })),
              },
              !isGlobal && !isApplied && { label: t('apply'), onSelect: () => act('preset.apply', { name }) },
              {
                label: c('export'),
                onSelect: () => read().then((prompt) => prompt && saveAs(`${name}.md`, prompt.body)),
              },
              { label: c('delete'), onSelect: () => act('preset.remove', { name }) },
            ]}
          />
        </>
      }
    />
  )
}
