import { type ReactNode, useState } from 'react'
import { call } from '../data/api.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { Button, TextField } from '../ui/controls.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Icon } from '../ui/Icon.tsx'
import { Empty, Toolbar } from '../ui/layout.tsx'
import { VirtualList } from '../ui/VirtualList.tsx'
import './skills.css'
import { strings } from './strings.ts'

interface FolderPickerProps {
  /** If it rejects, the picker stays open and shows why. */
  onPick(path: string): unknown
  onClose(): void
}

/** Picks a folder on the machine that DSH runs on, by typing or by clicking. */
export function FolderPicker({ onPick, onClose }: FolderPickerProps): ReactNode {
  const t = useStrings(strings)
  const [typed, setTyped] = useState<string>()
  const { data, error } = useQuery('folder.list', { path: typed })
  const pick = async (): Promise<unknown> => onPick((await call('folder.list', { path: typed })).path)
  return (
    <Dialog title={t('chooseFolder')} onClose={onClose} submit={{ label: t('chooseThis'), run: pick }}>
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
            <button
              type="button"
              className="tr-skill-name tr-skill-folder"
              onClick={() => setTyped(data.folders[index]![1])}
            >
              <Icon name="folder" />
              <span className="tr-skill-clip">{data.folders[index]![0]}</span>
            </button>
          )}
        </VirtualList>
      ) : (
        <Empty>{error?.message ?? (data && t('noSubfolders'))}</Empty>
      )}
    </Dialog>
  )
}
