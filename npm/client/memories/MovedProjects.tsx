import { type ReactNode, useState } from 'react'
import { change } from '../data/useAction.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { Button } from '../ui/controls.tsx'
import { FolderPicker } from '../ui/FolderPicker.tsx'
import { Notice, Toolbar } from '../ui/layout.tsx'
import { strings } from './strings.ts'

/** The projects whose folders are gone, each with a way to say where it is now. */
export function MovedProjects(): ReactNode {
  const t = useStrings(strings)
  const missing = useQuery('project.list', {}).data?.items.filter(({ isMissing }) => isMissing) ?? []
  const [from, setFrom] = useState<string>()
  return (
    <>
      {missing.map(({ scene, path }) => (
        <Notice key={scene} tone="warn">
          <Toolbar>
            <span className="tr-grow">{t('projectGone', { path: path ?? scene })}</span>
            <Button onClick={() => setFrom(scene)}>{t('pointAt')}</Button>
          </Toolbar>
        </Notice>
      ))}
      {from && (
        <FolderPicker onPick={(to) => change('project.move', { from, to })} onClose={() => setFrom(undefined)} />
      )}
    </>
  )
}
