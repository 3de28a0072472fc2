import { type ComponentType, type ReactNode, useState } from 'react'
import { act } from '../data/useAction.ts'
import { useStrings } from '../host/language.ts'
import { Button } from '../ui/controls.tsx'
import { Disclosure, List, Row } from '../ui/layout.tsx'
import { EjectDialog } from './EjectDialog.tsx'
import { ExportSceneDialog, SnapshotDialog } from './ExportDialogs.tsx'
import { ImportDialog } from './ImportDialog.tsx'
import { MoveInDialog } from './MoveInDialog.tsx'
import { type Offered, ProjectPackDialog, useProjectOffers } from './ProjectPack.tsx'
import { strings } from './strings.ts'

export function MovingSection(): ReactNode {
  const t = useStrings(strings)
  const packs = useProjectOffers()
  const [reviewed, review] = useState<Offered>()
  return (
    <Disclosure title={t('title')}>
      <List label={t('title')}>
        <Task title={t('moveIn')} detail={t('moveInDetail')} button={t('look')} Dialog={MoveInDialog} />
        <Task title={t('importTitle')} detail={t('importDetail')} button={t('importButton')} Dialog={ImportDialog} />
        <Task title={t('share')} detail={t('shareDetail')} button={t('shareButton')} Dialog={ExportSceneDialog} />
        {packs.map((pack) => (
          <Row
            key={pack.of}
            title={t(pack.of === 'repository' ? pack.of : 'project')}
            detail={pack.sentence}
            actions={
              !pack.isBroken && (
                <>
                  {pack.of === 'repository' && (
                    <Button variant="ghost" onClick={() => act('repository.decline', { layer: pack.layer })}>
                      {t('decline')}
                    </Button>
                  )}
                  <Button onClick={() => review(pack.of)}>{t('review')}</Button>
                </>
              )
            }
          >
            {reviewed === pack.of && <ProjectPackDialog offer={pack} onClose={() => review(undefined)} />}
          </Row>
        ))}
        <Task title={t('snapshot')} detail={t('snapshotDetail')} button={t('snapshotButton')} Dialog={SnapshotDialog} />
        <Task title={t('eject')} detail={t('ejectDetail')} button={t('ejectButton')} Dialog={EjectDialog} />
      </List>
    </Disclosure>
  )
}

interface TaskProps {
  title: string
  detail: string
  button: string
  Dialog: ComponentType<{ onClose(): void }>
}

function Task({ title, detail, button, Dialog }: TaskProps): ReactNode {
  const [isOpen, setOpen] = useState(false)
  return (
    <Row title={title} detail={detail} actions={<Button onClick={() => setOpen(true)}>{button}</Button>}>
      {isOpen && <Dialog onClose={() => setOpen(false)} />}
    </Row>
  )
}
