import { type ReactNode, useState } from 'react'
import { call } from '../data/api.ts'
import { useQuery } from '../data/useQuery.ts'
import { defineStrings, useStrings } from '../host/language.ts'
import { Button, TextField } from './controls.tsx'
import { Dialog } from './Dialog.tsx'
import { Icon } from './Icon.tsx'
import { Empty, Toolbar } from './layout.tsx'
import { VirtualList } from './VirtualList.tsx'
import { common } from './strings.ts'
import './virtual-list.css'

const strings = defineStrings({
  folder: ['Folder', '文件夹'],
  up: ['Parent folder', '上一级文件夹'],
  subfolders: ['Folders inside', '子文件夹'],
  noSubfolders: ['It has no folders inside.', '其中没有子文件夹。'],
  chooseThis: ['Choose this folder', '选择此文件夹'],
})

interface FolderPickerProps {
  /** If it rejects, the picker stays open and shows why. */
  onPick(path: string): unknown
  onClose(): void
}

/** Picks a folder on the machine that DSH runs on, by typing or by clicking. */
export function FolderPicker({ onPick, onClose }: FolderPickerProps): ReactNode {
  const [t, c] = [useStrings(strings), useStrings(common)]
  const [typed, setTyped] = useState<string>()
  const { data, error } = useQuery('folder.list', { path: typed })
  const pick = async (): Promise<unknown> => onPick((await call('folder.list', { path: typed })).path)
  return (
    <Dialog title={c('chooseFolder')} onClose={onClose} submit={{ label: t('chooseThis'), run: pick }}>
      <Toolbar>
        <TextField label={t('folder')} hideLabel isCode value={typed ?? data?.path ?? ''} onChange={setTyped} />
        <Button
          icon="up"
          aria-label={t('up')}
          title={t('up')}
          disabled={!data?.parent}
          onClick={() => setTyped(data!.parent!)}
        />
      </Toolbar>
      {data?.folders.length ? (
        <VirtualList key={data.path} label={t('subfolders')} count={data.folders.length} rowHeight={34} maxHeight={306}>
          {(index) => (
            <button type="button" className="tr-folder" onClick={() => setTyped(data.folders[index]![1])}>
              <Icon name="folder" />
              <span>{data.folders[index]![0]}</span>
            </button>
          )}
        </VirtualList>
      ) : (
        <Empty>{error?.message ?? (data && t('noSubfolders'))}</Empty>
      )}
    </Dialog>
  )
}
