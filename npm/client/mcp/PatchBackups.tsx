import { type ReactNode, useState } from 'react'
import type { PatchBackup } from '../../../index.d.ts'
import { change } from '../data/useAction.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { Button } from '../ui/controls.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { useTime } from '../ui/format.ts'
import { Badge, List, Loaded, Row, Section } from '../ui/layout.tsx'
import { strings } from './strings.ts'

export function PatchBackups(): ReactNode {
  const [t, time] = [useStrings(strings), useTime()]
  const backups = useQuery('patch.backups', {})
  const [asking, ask] = useState<PatchBackup | 'clean'>()
  const close = (): void => ask(undefined)
  return (
    <Section
      title={t('backups')}
      actions={!!backups.data?.total && <Button onClick={() => ask('clean')}>{t('clean')}</Button>}
    >
      <Loaded query={backups}>
        {({ items }) =>
          items.length === 0 ? (
            <p className="tr-muted">{t('noBackups')}</p>
          ) : (
            <List label={t('backups')}>
              {items.map((backup) => (
                <Row
                  key={backup.id}
                  title={time(backup.at)}
                  badges={<Badge title={backup.of}>{t(backup.level)}</Badge>}
                  actions={
                    <Button aria-label={t('restoreOne', { time: time(backup.at) })} onClick={() => ask(backup)}>
                      {t('restore')}
                    </Button>
                  }
                />
              ))}
            </List>
          )
        }
      </Loaded>
      {asking === 'clean' && (
        <Dialog
          title={t('backups')}
          submit={{ label: t('clean'), isDanger: true, run: () => change('patch.clean', {}) }}
          onClose={close}
        >
          <p>{t('cleanAsk')}</p>
        </Dialog>
      )}
      {typeof asking === 'object' && (
        <Dialog
          title={t('backups')}
          submit={{ label: t('restore'), run: () => change('patch.restore', { id: asking.id }) }}
          onClose={close}
        >
          <p className="tr-row-detail">{t('restoreAsk', { file: asking.of, time: time(asking.at) })}</p>
        </Dialog>
      )}
    </Section>
  )
}
