import { type ReactNode, useState } from 'react'
import type { LayerRef, ScenePreview, State } from '../../../index.d.ts'
import { SceneCost } from '../context/SceneCost.tsx'
import { call } from '../data/api.ts'
import { change } from '../data/useAction.ts'
import { useStrings } from '../host/language.ts'
import { kinds } from '../scope/strings.ts'
import { Checkbox } from '../ui/controls.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { List, Notice, Row } from '../ui/layout.tsx'
import { strings } from './strings.ts'

const NAMED = 30

export interface Entering {
  name: string
  layer: LayerRef
  preview: ScenePreview
}

/** Enters a scene at once, or hands its preview to `ask` if the user wants to see one first. */
export async function enterScene(name: string, layer: LayerRef, ask: (entering: Entering) => void): Promise<void> {
  const { previewScenes } = await call('settings.get', {})
  const preview = previewScenes ? await call('scene.preview', { name, layer }) : undefined
  // On a locked layer, trying is what gives the reason.
  if (preview && !preview.locked) ask({ name, layer, preview })
  else await change('scene.enter', { name, layer })
}

export function EnterDialog({ name, layer, preview, onClose }: Entering & { onClose(): void }): ReactNode {
  const t = useStrings(strings)
  const [isLast, setIsLast] = useState(false)
  const { changes, presetBefore, presetAfter, missing, droppedEdits } = preview

  async function enter(): Promise<void> {
    if (isLast) await call('settings.set', { previewScenes: false })
    await change('scene.enter', { name, layer })
  }

  return (
    <Dialog title={t('enterTitle', { name })} submit={{ label: t('enter'), run: enter }} onClose={onClose}>
      {changes.length > 0 ? (
        <List label={t('enterTitle', { name })}>
          <Changes title={t('turnsOn')} to="on" changes={changes} />
          <Changes title={t('turnsAlways')} to="always" changes={changes} />
          <Changes title={t('turnsOnDemand')} to="on-demand" changes={changes} />
          <Changes title={t('turnsOff')} to="off" changes={changes} />
        </List>
      ) : (
        <p className="tr-muted">{t('noChange')}</p>
      )}
      {presetBefore !== presetAfter && (
        <p>{t('presetChange', { from: presetBefore ?? t('globalPrompt'), to: presetAfter ?? t('globalPrompt') })}</p>
      )}
      <SceneCost name={name} layer={layer} />
      {missing.length > 0 && <Notice tone="warn">{t('missingNames', { names: missing.join(', ') })}</Notice>}
      {droppedEdits > 0 && <Notice tone="warn">{t('dropsEdits', { count: droppedEdits })}</Notice>}
      <Checkbox label={t('skipPreview')} checked={isLast} onChange={setIsLast} />
    </Dialog>
  )
}

function Changes({ title, to, changes }: { title: string; to: State; changes: ScenePreview['changes'] }): ReactNode {
  const [t, kindName] = [useStrings(strings), useStrings(kinds)]
  const matching = changes.filter((item) => item.to === to)
  const lines = [...Map.groupBy(matching, ({ kind }) => kind)].map(([kind, items]) => {
    const ids = items.map(({ id }) => id)
    return (
      <p key={kind}>
        <span className="tr-muted">{kindName(kind)}</span> {ids.slice(0, NAMED).join(', ')}{' '}
        {ids.length > NAMED && t('andMore', { count: ids.length - NAMED })}
      </p>
    )
  })
  return lines.length > 0 && <Row title={title}>{lines}</Row>
}
