import type { ReactNode } from 'react'
import type { PatchBackup } from '../../../index.d.ts'
import { change } from '../data/useAction.ts'
import { useQuery } from '../data/useQuery.ts'
import { defineStrings, useStrings } from '../host/language.ts'
import { Button } from '../ui/controls.tsx'
import type { DialogProps } from '../ui/Dialog.tsx'
import { useTime } from '../ui/format.ts'
import { Badge, Disclosure, List, Loaded, Row, Toolbar } from '../ui/layout.tsx'
import { ConfirmDialog } from '../ui/questions.tsx'
import { useDialog } from '../ui/useDialog.tsx'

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
  const [dialog, open] = useDialog()
  const count = backups.data?.total ?? 0
  const ask = (text: string, submit: DialogProps['submit']): void =>
    open(ConfirmDialog, { title: t('backups'), text, submit })
  const clean = (): void =>
    ask(t('cleanAsk'), { label: t('clean'), isDanger: true, run: () => change('patch.clean', {}) })
  const restore = ({ id, of, at }: PatchBackup): void =>
    ask(t('restoreAsk', { file: of, time: time(at) }), {
      label: t('restore'),
      run: () => change('patch.restore', { id }),
    })
  return (
    <Disclosure title={t('backups')} badges={count > 0 && <Badge>{count}</Badge>}>
      <Toolbar>
        <p className="tr-muted tr-grow">{t('intro')}</p>
        {count > 0 && <Button onClick={clean}>{t('clean')}</Button>}
      </Toolbar>
      <Loaded query={backups}>
        {({ items }) => (
          <List label={t('backups')} empty={t('none')}>
            {items.map((backup) => (
              <Row
                key={backup.id}
                title={time(backup.at)}
                detail={backup.of}
                actions={
                  <Button aria-label={t('restoreOne', { time: time(backup.at) })} onClick={() => restore(backup)}>
                    {t('restore')}
                  </Button>
                }
              />
            ))}
          </List>
        )}
      </Loaded>
      {dialog}
    </Disclosure>
  )
}
