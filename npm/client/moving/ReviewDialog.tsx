// The preview that every import goes through: tick, fill in secrets, import.
import { type ReactNode, useState } from 'react'
import type { Args, MovedItem, MovingReceipt, MovingReport } from '../../../index.d.ts'
import type { DraftState } from '../data/useDraft.ts'
import { useStrings } from '../host/language.ts'
import { Checkbox } from '../ui/controls.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Empty, List, Notice } from '../ui/layout.tsx'
import type { ProgressProps } from '../ui/Progress.tsx'
import { ItemRow } from './ItemRow.tsx'
import { Remarks } from './Remarks.tsx'
import { strings } from './strings.ts'

interface ReviewProps {
  title: string
  /** A sentence, or the fields that the report is made from. */
  intro?: ReactNode
  report: MovingReport
  /** Said when the report lists nothing. */
  empty?: string
  /** Replaces "Import 3", and lets the dialog be confirmed with nothing ticked. */
  confirmLabel?: string
  /** How many things besides the ticked items would be imported. */
  others?: number
  apply(
    choices: Pick<Args<'pack.apply'>, 'ids' | 'secrets'>,
  ): Promise<Pick<MovingReceipt, 'summary' | 'problems' | 'notes'>>
  /** More about an item, below its row. */
  details?(item: MovedItem, isTicked: boolean): ReactNode
  /** The report is being made anew, so it cannot be confirmed. */
  isStale?: boolean
  progress?: ProgressProps
  actions?: ReactNode
  draft?: DraftState
  /** The caller shows what comes next. */
  staysOpen?: boolean
  onClose(): void
  /** Further options, below the list. */
  children?: ReactNode
}

const canBeTicked = ({ outcome, within }: MovedItem): boolean =>
  !within && !['same', 'taken', 'edited'].includes(outcome)

export function ReviewDialog(props: ReviewProps): ReactNode {
  const { title, intro, report, progress, actions, draft, onClose } = props
  const t = useStrings(strings)
  const [changed, setChanged] = useState<Record<string, boolean>>({})
  const [secrets, setSecrets] = useState(new Map<string, Record<string, string>>())
  const [result, setResult] = useState<{ summary: string; lines: string[] }>()
  const isTicked = (item: MovedItem): boolean =>
    item.within ? (changed[item.within] ?? true) : canBeTicked(item) && (changed[item.id] ?? item.outcome !== 'removed')
  const tick = (items: MovedItem[], to: boolean): void =>
    setChanged({ ...changed, ...Object.fromEntries(items.map(({ id }) => [id, to])) })
  const ticked = report.items.filter(canBeTicked).filter(isTicked)
  const count = ticked.length + (props.others ?? 0)

  async function run(): Promise<void> {
    const ids = report.items
      .filter((item) => !item.within && (isTicked(item) || item.outcome === 'same'))
      .map(({ id }) => id)
    const done = await props.apply({ ids, secrets: Object.fromEntries(secrets) })
    if (props.staysOpen) return
    const seen = new Set([...report.notes, ...report.problems])
    const lines = [...done.problems, ...done.notes].filter((line) => !seen.has(line))
    if (lines.length > 0) setResult({ summary: done.summary, lines })
    else onClose()
  }

  if (result) {
    return (
      <Dialog key="result" title={title} onClose={onClose}>
        <Remarks title={result.summary} lines={result.lines} />
      </Dialog>
    )
  }
  const label = props.confirmLabel ?? t('importCount', { count })
  const submit = { label, run, disabled: props.isStale || (count === 0 && !props.confirmLabel), staysOpen: true }
  return (
    <Dialog isWide {...{ title, submit, progress, actions, draft, onClose }}>
      {typeof intro === 'string' ? <p className="tr-muted">{intro}</p> : intro}
      {report.problems.length > 0 && (
        <Notice tone="warn">
          <Remarks title={t('problems')} lines={report.problems} />
        </Notice>
      )}
      {report.items.length === 0 && props.empty && <Empty>{props.empty}</Empty>}
      {[...Map.groupBy(report.items, ({ source }) => source)].map(([source, items]) => {
        const [shown, same] = [items.filter((it) => it.outcome !== 'same'), items.filter((it) => it.outcome === 'same')]
        const open = shown.filter(canBeTicked)
        return (
          <section key={source} className="tr-stack">
            {report.items.length > 1 && (
              <Checkbox
                label={t('allFrom', { source })}
                checked={open.length > 0 && open.every(isTicked)}
                disabled={open.length === 0}
                onChange={(to) => tick(open, to)}
              />
            )}
            {shown.length > 0 && (
              <List label={source}>
                {shown.map((item) => (
                  <ItemRow
                    key={item.id}
                    item={item}
                    isTicked={isTicked(item)}
                    onTick={(to) => tick([item], to)}
                    secrets={secrets.get(item.id) ?? {}}
                    onSecret={(key, value) =>
                      setSecrets(new Map(secrets).set(item.id, { ...secrets.get(item.id), [key]: value }))
                    }
                  >
                    {props.details?.(item, isTicked(item))}
                  </ItemRow>
                ))}
              </List>
            )}
            {same.length > 0 && <p className="tr-muted">{t('alreadyHere', { count: same.length })}</p>}
          </section>
        )
      })}
      {props.children}
      <Remarks title={t('notes')} lines={report.notes} />
    </Dialog>
  )
}
