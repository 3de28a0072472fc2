import { type ReactNode, useState } from 'react'
import type { ServerRow } from '../../../index.d.ts'
import { refresh } from '../data/revision.ts'
import { act } from '../data/useAction.ts'
import { useStrings } from '../host/language.ts'
import { ItemSwitch } from '../scope/ItemSwitch.tsx'
import { useLayer } from '../scope/layer.ts'
import { Button } from '../ui/controls.tsx'
import { Diff } from '../ui/Diff.tsx'
import { lastName } from '../ui/format.ts'
import { Badge, Disclosure, Notice, Row, Toolbar } from '../ui/layout.tsx'
import { Icon } from '../ui/Icon.tsx'
import { holdsSought } from '../ui/spotlight.ts'
import { common } from '../ui/strings.ts'
import { useAskingItems } from './asking.ts'
import { MoveDialog, RenameDialog } from './dialogs.tsx'
import { LogDialog } from './LogDialog.tsx'
import { SignInDialog } from './SignInDialog.tsx'
import { strings } from './strings.ts'
import { Target } from './Target.tsx'
import { TestOutcome, useTest } from './Test.tsx'
import { ToolList } from './ToolList.tsx'

const DIALOGS = { rename: RenameDialog, move: MoveDialog, log: LogDialog, signIn: SignInDialog }
const TONES = { running: 'success', connecting: 'accent', failed: 'error', stopped: 'neutral' } as const

export function ServerCard({ server, onEdit }: { server: ServerRow; onEdit(): void }): ReactNode {
  const [t, c, layer] = [useStrings(strings), useStrings(common), useLayer()]
  const { name, status, origin, isWritable, rowDisabled, toolCount, mutedCount, definition } = server
  const [dialog, setDialog] = useState<keyof typeof DIALOGS>()
  const [showsTools, showTools] = useState(holdsSought(name))
  const test = useTest({ name, layer }, [definition, status])
  const OpenDialog = dialog && DIALOGS[dialog]
  const isInPatch = origin === 'home' || origin === 'profile'
  const isHosted = origin !== 'store' && !rowDisabled
  // Of a server that the host's manager or another plugin runs, only the tools are known.
  const isDefined = origin !== 'host'
  const canSignIn = origin === 'store' && definition.transport !== 'stdio' && !server.isSignedIn
  const asking = useAskingItems(name, server.approval)
  const actions = [
    { label: c('edit'), onSelect: onEdit },
    isDefined && { label: t('test'), disabled: test.job.isRunning, onSelect: () => test.run().then(refresh) },
    isDefined && {
      label: t(status === 'stopped' ? 'start' : 'restart'),
      onSelect: () => act('mcp.restart', { name, layer }),
    },
    !isHosted && status !== 'stopped' && { label: t('stop'), onSelect: () => act('mcp.stop', { name, layer }) },
    isDefined && { label: t('log'), onSelect: () => setDialog('log') },
    canSignIn && { label: t('signIn'), onSelect: () => setDialog('signIn') },
    server.isSignedIn && { label: t('signOut'), onSelect: () => act('mcp.signOut', { name }) },
    isInPatch && {
      label: t(rowDisabled ? 'enableRow' : 'disableRow'),
      detail: rowDisabled ? undefined : t('disableRowHint'),
      onSelect: () => act('mcp.disableRow', { name, disabled: !rowDisabled }),
    },
    isWritable && { label: c('rename'), onSelect: () => setDialog('rename') },
    isWritable && { label: t('move'), onSelect: () => setDialog('move') },
    { label: t('archive'), onSelect: () => act('mcp.archive', { names: [name], archived: true }) },
    isWritable && { label: c('delete'), onSelect: () => act('mcp.remove', { name }) },
    {
      label: t('onlyReads'),
      checked: server.isReadOnly,
      onSelect: () => act('mcp.readOnly', { name, layer, readOnly: !server.isReadOnly }),
    },
    ...asking,
  ]
  return (
    <Row
      title={name}
      badges={<Badges server={server} isHosted={isHosted} />}
      detail={
        <Facts server={server}>
          {!!toolCount && (
            <button
              type="button"
              className="tr-mcp-fold"
              aria-expanded={showsTools}
              onClick={() => showTools(!showsTools)}
            >
              <Icon name={showsTools ? 'down' : 'right'} size={12} />
              {t(status === 'running' ? 'tools' : 'toolsLastSeen', { count: toolCount })}
              {mutedCount > 0 && <Badge>{t('muted', { count: mutedCount })}</Badge>}
            </button>
          )}
        </Facts>
      }
      actions={<ItemSwitch kind="mcp" id={name} decision={server} more={actions} />}
    >
      {server.hasTwin && <Notice tone="warn">{t('twin')}</Notice>}
      {server.problem && !test.outcome && !test.job.isRunning && <Notice tone="error">{server.problem}</Notice>}
      {server.needsSignIn && (
        <Toolbar>
          <Button variant="primary" onClick={() => setDialog('signIn')}>
            {t('signIn')}
          </Button>
        </Toolbar>
      )}
      {server.output && <pre className="tr-code tr-mcp-output">{server.output}</pre>}
      {server.warnings.length > 0 && !test.outcome && <Notice tone="warn">{server.warnings.join('\n')}</Notice>}
      <TestOutcome test={test} />
      {server.changes && (
        <Disclosure title={t('changed')} badges={<Badge tone="warn">{t('review')}</Badge>}>
          <Diff text={server.changes} />
          <Toolbar>
            <Button onClick={() => act('mcp.dismissChanges', { name })}>{t('dismiss')}</Button>
          </Toolbar>
        </Disclosure>
      )}
      {!!toolCount && showsTools && <ToolList server={name} />}
      {OpenDialog && <OpenDialog server={server} onClose={() => setDialog(undefined)} />}
    </Row>
  )
}

function Badges({ server, isHosted }: { server: ServerRow; isHosted: boolean }): ReactNode {
  const t = useStrings(strings)
  const { title, status, toolCount, origin } = server
  return (
    <>
      {title && <span className="tr-muted">{title}</span>}
      <Badge tone={TONES[status]} title={status === 'stopped' ? t('stoppedHint') : undefined}>
        {t(status === 'failed' && toolCount !== null ? 'down' : status)}
      </Badge>
      {origin !== 'store' && <Badge title={isHosted ? t('hostedHint') : undefined}>{t(origin)}</Badge>}
      {server.project && <Badge title={server.project}>{t('onlyIn', { project: lastName(server.project) })}</Badge>}
      {server.bundle && <Badge>{t('ofBundle', { name: server.bundle })}</Badge>}
      {server.rowDisabled && <Badge>{t('rowDisabled')}</Badge>}
      {server.isReadOnly && <Badge tone="success">{t('onlyReads')}</Badge>}
      {server.approval === 'ask' && <Badge tone="accent">{t('asks')}</Badge>}
    </>
  )
}

function Facts({
  server: { definition, origin, variables, note, sceneNote },
  children,
}: {
  server: ServerRow
  children: ReactNode
}): ReactNode {
  const t = useStrings(strings)
  return (
    <div>
      <div className="tr-mcp-line">
        {children}
        {origin !== 'host' && <Target of={definition} />}
      </div>
      {variables.length > 0 && <p>{t('uses', { names: variables.join(', ') })}</p>}
      {(sceneNote ?? note) && (
        <p className="tr-excerpt">
          {t(sceneNote === null ? 'noteLine' : 'sceneNoteLine', { note: sceneNote ?? note })}
        </p>
      )}
    </div>
  )
}
