import { type ReactNode, useState } from 'react'
import { change } from '../data/useAction.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { Button } from '../ui/controls.tsx'
import { FolderPicker } from '../ui/FolderPicker.tsx'
import { Callout } from '../ui/layout.tsx'
import { strings } from './strings.ts'

/** The projects whose folders are gone, each with a way to say where it is now. */
export function MovedProjects(): ReactNode {
  const t = useStrings(strings)
  const missing = useQuery('project.list', {}).data?.items.filter(({ isMissing }) => isMissing) ?? []
  const [from, setFrom] = useState<string>()
  return (
    <>
      {missing.map(({ scene, path }) => (
        <Callout key={scene} tone="warn" text={t('projectGone', { path: path ?? scene })}>
          <Button onClick={() => setFrom(scene)}>{t('pointAt')}</Button>
        </Callout>
      ))}
      {from && (
        <FolderPicker onPick={(to) => change('project.move', { from, to })} onClose={() => setFrom(undefined)} />
      )}
    </>
  )
}
