// What changed in the repositories that skills came from. Nothing is written until an Update button is pressed.
import { type ReactNode, useState } from 'react'
import type { SkillUpdate } from '../../../index.d.ts'
import { call } from '../data/api.ts'
import { useOnMount } from '../data/hooks.ts'
import { change, useAction } from '../data/useAction.ts'
import { useJob } from '../data/useJob.ts'
import { useStrings } from '../host/language.ts'
import { Button, Checkbox } from '../ui/controls.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Diff } from '../ui/Diff.tsx'
import { Badge, Disclosure, List, Notice, Row } from '../ui/layout.tsx'
import { Progress } from '../ui/Progress.tsx'
import { strings } from './strings.ts'

export function UpdatesDialog({ names, onClose }: { names?: string[]; onClose(): void }): ReactNode {
  const t = useStrings(strings)
  const [job, action] = [useJob(), useAction()]
  const [updates, setUpdates] = useState<SkillUpdate[]>()

  async function check(): Promise<void> {
    const { items } = await job.run((options) => call('skill.check', { names }, options))
    setUpdates(items.toSorted((a, b) => Number(!a.commit) - Number(!b.commit)))
  }

  useOnMount(() => action.run(check))
  return (
    <Dialog title={t('updates')} onClose={onClose} isWide>
      <Progress job={job} label={t('checking')} />
      {action.error && <Notice tone="error">{action.error.message}</Notice>}
      {updates && (
        <List label={t('updates')}>
          {updates.map((update) => (
            <Update key={update.name} update={update} />
          ))}
        </List>
      )}
    </Dialog>
  )
}

export function Update({ update: { name, url, commit, files, problem } }: { update: SkillUpdate }): ReactNode {
  const t = useStrings(strings)
  const action = useAction()
  const [overwrite, setOverwrite] = useState<string[]>([])
  const [isDone, setDone] = useState(false)
  const pending = isDone ? null : commit
  const apply = (): unknown =>
    action.run(() => change('skill.update', { name, commit: commit!, overwrite }).then(() => setDone(true)))
  return (
    <Row
      title={name}
      badges={!problem && <Badge tone={pending ? 'accent' : 'success'}>{pending?.slice(0, 7) ?? t('upToDate')}</Badge>}
      detail={url}
      actions={
        pending && (
          <Button variant="primary" aria-label={t('updateName', { name })} disabled={action.isBusy} onClick={apply}>
            {t('update')}
          </Button>
        )
      }
    >
      {(problem ?? action.error) && <Notice tone="error">{problem ?? action.error?.message}</Notice>}
      {pending &&
        files.map(({ path, action: what, diff }) => (
          <Disclosure
            key={path}
            title={path}
            badges={<Badge tone={what === 'keep' ? 'warn' : 'neutral'}>{t(what)}</Badge>}
            isOpen={files.length < 6 || path === 'SKILL.md'}
          >
            {diff === null ? <p className="tr-muted">{t('noDiff')}</p> : <Diff text={diff} />}
            {what === 'keep' && (
              <Checkbox
                label={t('overwrite', { path })}
                checked={overwrite.includes(path)}
                onChange={(on) => setOverwrite(on ? [...overwrite, path] : overwrite.filter((other) => other !== path))}
              />
            )}
          </Disclosure>
        ))}
    </Row>
  )
}
