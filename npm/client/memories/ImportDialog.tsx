import { type ReactNode, useState } from 'react'
import type { MemoriesImported } from '../../../index.d.ts'
import { change, useAction } from '../data/useAction.ts'
import { useStrings } from '../host/language.ts'
import { Button, Select } from '../ui/controls.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { pickFiles, toUpload } from '../ui/files.ts'
import { Notice } from '../ui/layout.tsx'
import { useSceneOptions } from './scenes.ts'
import { strings } from './strings.ts'

export function ImportDialog({ scene: initial, onClose }: { scene: string; onClose(): void }): ReactNode {
  const t = useStrings(strings)
  const [scene, setScene] = useState(initial)
  const [report, setReport] = useState<MemoriesImported>()
  const { isBusy, error, run } = useAction()

  async function choose(): Promise<void> {
    const chosen = await pickFiles({ accept: '.md,.zip', multiple: true })
    if (chosen.length === 0) return
    setReport(undefined)
    await run(async () =>
      setReport(await change('memory.import', { scene, files: await Promise.all(chosen.map(toUpload)) })),
    )
  }

  const { imported = [], skipped = [], problems = [] } = report ?? {}
  return (
    <Dialog
      title={t('importTitle')}
      onClose={onClose}
      actions={
        <Button variant="primary" icon="upload" disabled={isBusy} onClick={choose}>
          {t(isBusy ? 'importing' : 'chooseFiles')}
        </Button>
      }
    >
      <p>{t('importHint')}</p>
      <Select label={t('importInto')} value={scene} options={useSceneOptions(scene)} onChange={setScene} />
      {imported.length > 0 && <Notice tone="success">{t('importedNames', { names: imported.join(', ') })}</Notice>}
      {skipped.length > 0 && <Notice tone="warn">{t('skippedNames', { names: skipped.join(', ') })}</Notice>}
      {problems.length > 0 && <Notice tone="warn">{problems.join('\n')}</Notice>}
      {error && <Notice tone="error">{error.message}</Notice>}
    </Dialog>
  )
}
