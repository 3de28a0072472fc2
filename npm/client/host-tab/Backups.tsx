import { type ReactNode, useState } from 'react'
import type { PatchBackup } from '../../../index.d.ts'
import { change } from '../data/useAction.ts'
import { useQuery } from '../data/useQuery.ts'
import { defineStrings, useStrings } from '../host/language.ts'
import { Button } from '../ui/controls.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { useTime } from '../ui/format.ts'
import { Badge, Disclosure, Empty, List, Loaded, Row, Toolbar } from '../ui/layout.tsx'

const strings = defineStrings({
  backups: ["Backups of DSH's config files", 'DSH 配置文件的备份'],
  intro: [
    'Before Toolroom changes a cordis.patch.yml it makes a copy, and it keeps the last five of each file.',
    'Toolroom 修改 cordis.patch.yml 之前会先备份，每个文件保留最近五份。',
  ],
  none: ['There are none.', '暂无备份。'],
  restore: ['Restore', '恢复'],
  restoreOne: ['Restore the backup of {time}', '恢复 {time} 的备份'],
  restoreAsk: [
    'Replace {file} with its version of {time}? The present version is backed up first.',
    '用 {time} 的版本替换 {file}？当前版本会先被备份。',
  ],
  clean: ['Delete all', '全部删除'],
  cleanAsk: ['Delete all of these backups? This cannot be undone.', '删除全部备份？此操作无法撤销。'],
})

export function Backups(): ReactNode {
  const [t, time] = [useStrings(strings), useTime()]
  const backups = useQuery('patch.backups', {})
  const [asking, ask] = useState<PatchBackup | 'clean'>()
  const count = backups.data?.total ?? 0
  const close = (): void => ask(undefined)
  return (
    <Disclosure title={t('backups')} badges={count > 0 && <Badge>{count}</Badge>}>
      <Toolbar>
        <p className="tr-muted tr-grow">{t('intro')}</p>
        {count > 0 && <Button onClick={() => ask('clean')}>{t('clean')}</Button>}
      </Toolbar>
      <Loaded query={backups}>
        {({ items }) =>
          items.length === 0 ? (
            <Empty>{t('none')}</Empty>
          ) : (
            <List label={t('backups')}>
              {items.map((backup) => (
                <Row
                  key={backup.id}
                  title={time(backup.at)}
                  detail={backup.of}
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
    </Disclosure>
  )
}
