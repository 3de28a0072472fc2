// The state of `$DSH_HOME/AGENTS.md`, and the ways back.
import { type ReactNode, useState } from 'react'
import type { PromptBackup } from '../../../index.d.ts'
import { act } from '../data/useAction.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { Button } from '../ui/controls.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { useTime } from '../ui/format.ts'
import { Badge, List, Loaded, Notice, Row, Toolbar } from '../ui/layout.tsx'
import { strings } from './strings.ts'

export function GlobalFile({ onSaveAs }: { onSaveAs(body: string): void }): ReactNode {
  const t = useStrings(strings)
  const status = useQuery('preset.status', {})
  const [showsBackups, showBackups] = useState(false)
  return (
    <Loaded query={status}>
      {({ path, body, applied: name, isHandEdited, isOutdated, backups }) => (
        <>
          <List label={t('globalFile')}>
            <Row
              title={t('globalFile')}
              badges={isHandEdited && <Badge tone="warn">{t('handEdited')}</Badge>}
              detail={
                <>
                  <p>{name ? t('holdsPreset', { name }) : t(body === null ? 'noFile' : 'holdsOwn')}</p>
                  <p>{path}</p>
                </>
              }
              actions={
                <>
                  {backups.length > 0 && <Button onClick={() => showBackups(true)}>{t('backups')}</Button>}
                  {name && <Button onClick={() => act('preset.unapply', {})}>{t('unapply')}</Button>}
                  {!name && body && <Button onClick={() => onSaveAs(body)}>{t('saveAsPreset')}</Button>}
                </>
              }
            >
              {name && (isHandEdited || isOutdated) && (
                <>
                  <Notice tone="warn">{t(isHandEdited ? 'handEditedHint' : 'outdatedHint', { name })}</Notice>
                  <Toolbar>
                    {isHandEdited && body && (
                      <Button onClick={() => act('preset.save', { name, body })}>{t('saveInto', { name })}</Button>
                    )}
                    <Button onClick={() => act('preset.apply', { name })}>{t('applyAgain')}</Button>
                  </Toolbar>
                </>
              )}
            </Row>
          </List>
          {showsBackups && <Backups backups={backups} onClose={() => showBackups(false)} />}
        </>
      )}
    </Loaded>
  )
}

function Backups({ backups, onClose }: { backups: PromptBackup[]; onClose(): void }): ReactNode {
  const t = useStrings(strings)
  const time = useTime()
  return (
    <Dialog title={t('backupsTitle')} onClose={onClose}>
      <p className="tr-muted">{t('backupsIntro')}</p>
      <List label={t('backups')}>
        {backups.map(({ at, body }) => (
          <Row
            key={at}
            title={time(at)}
            detail={<p className="tr-excerpt">{body.slice(0, 300)}</p>}
            actions={
              <Button disabled={!body.trim()} onClick={() => act('preset.restoreBackup', { at }).then(onClose)}>
                {t('restore')}
              </Button>
            }
          />
        ))}
      </List>
    </Dialog>
  )
}
