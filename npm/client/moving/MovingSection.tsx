import { type ComponentType, type ReactNode, useState } from 'react'
import { useStrings } from '../host/language.ts'
import { Button } from '../ui/controls.tsx'
import { Disclosure, List, Row } from '../ui/layout.tsx'
import { EjectDialog } from './EjectDialog.tsx'
import { ExportSceneDialog, SnapshotDialog } from './ExportDialogs.tsx'
import { ImportDialog } from './ImportDialog.tsx'
import { MoveInDialog } from './MoveInDialog.tsx'
import { ProjectPackDialog, useProjectPack } from './ProjectPack.tsx'
import { strings } from './strings.ts'

export function MovingSection(): ReactNode {
  const t = useStrings(strings)
  const pack = useProjectPack()
  const [isReviewing, setReviewing] = useState(false)
  return (
    <Disclosure title={t('title')}>
      <List label={t('title')}>
        <Task title={t('moveIn')} detail={t('moveInDetail')} button={t('look')} Dialog={MoveInDialog} />
        <Task title={t('importTitle')} detail={t('importDetail')} button={t('importButton')} Dialog={ImportDialog} />
        <Task title={t('share')} detail={t('shareDetail')} button={t('shareButton')} Dialog={ExportSceneDialog} />
        {pack && (
          <Row
            title={t('project')}
            detail={pack.sentence}
            actions={!pack.isBroken && <Button onClick={() => setReviewing(true)}>{t('review')}</Button>}
          >
            {isReviewing && <ProjectPackDialog layer={pack.layer} onClose={() => setReviewing(false)} />}
          </Row>
        )}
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
