// One search over the built-in list and the catalogues. Nothing leaves the machine until the user asks for that.
import { type ReactNode, useEffect, useState } from 'react'
import type { CatalogHit, CatalogKind, CatalogResults } from '../../../index.d.ts'
import { type ApiError, call } from '../data/api.ts'
import { discovering } from '../data/overlay.ts'
import { useStore } from '../data/store.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { Button, TextField } from '../ui/controls.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Badge, List, Notice, Row } from '../ui/layout.tsx'
import { common } from '../ui/strings.ts'
import { Catalogues } from './Catalogues.tsx'
import { Install } from './Install.tsx'
import { strings } from './strings.ts'

const BUILT_IN = 'built-in'
const close = (): void => discovering.set(undefined)

export function Discover(): ReactNode {
  const [c, opened] = [useStrings(common), useStore(discovering)]
  useEffect(() => close, [])
  return (
    <>
      <Button icon="plus" onClick={() => discovering.set({ query: '' })}>
        {c('discover')}
      </Button>
      {opened && <Search first={opened.query} kinds={opened.kind && [opened.kind, 'bundle']} />}
    </>
  )
}

function Search({ first, kinds }: { first: string; kinds?: CatalogKind[] }): ReactNode {
  const t = useStrings(strings)
  const [query, setQuery] = useState(first)
  const [chosen, choose] = useState<CatalogHit>()
  /** By query and catalogue. `null` while the answer is on its way. */
  const [answers, setAnswers] = useState<Record<string, CatalogResults | null>>({})
  const urls = useQuery('catalogSource.list', {}).data?.items.flatMap(({ url, isOn }) => (isOn ? [url] : [])) ?? []
  const known = useQuery('catalog.search', { query, kinds, offline: true })
  const answerOf = (url: string): CatalogResults | null | undefined => answers[`${query} ${url}`]

  // Each is asked by itself, so that a slow one holds up no other.
  async function searchOnline(): Promise<void> {
    for (const url of urls) {
      const note = (answer: CatalogResults | null): void =>
        setAnswers((all) => ({ ...all, [`${query} ${url}`]: answer }))
      note(null)
      call('catalog.search', { query, kinds, sources: [url] }).then(note, ({ message }: ApiError) =>
        note({ items: [], problems: [message] }),
      )
    }
  }

  if (chosen) return <Install hit={chosen} onBack={() => choose(undefined)} onClose={close} />
  const of = (url: string): CatalogHit[] =>
    answerOf(url)?.items ?? known.data?.items.filter(({ source }) => source === url) ?? []
  const hits = [BUILT_IN, ...urls]
    .flatMap(of)
    .toSorted((a, b) => Number(b.kind === 'scene') - Number(a.kind === 'scene'))
  const problems = [known.error?.message ?? [], ...urls.map((url) => answerOf(url)?.problems ?? [])].flat()
  const submit = {
    label: t('online'),
    disabled: !query.trim() || urls.length === 0,
    run: searchOnline,
    staysOpen: true,
  }
  return (
    <Dialog title={t('title')} isWide submit={submit} onClose={close}>
      <TextField label={t('query')} hint={t('hint')} value={query} onChange={setQuery} />
      {problems.length > 0 && <Notice tone="warn">{problems.join('\n')}</Notice>}
      {(known.data || hits.length > 0) && (
        <List label={t('results')} empty={t('nothing')}>
          {hits.map((hit) => (
            <Hit key={hit.id} hit={hit} onChoose={() => choose(hit)} />
          ))}
        </List>
      )}
      {urls
        .filter((url) => answerOf(url) === null)
        .map((source) => (
          <p key={source} className="tr-muted">
            {t('asking', { source })}
          </p>
        ))}
      <Catalogues />
    </Dialog>
  )
}

function Hit({ hit, onChoose }: { hit: CatalogHit; onChoose(): void }): ReactNode {
  const t = useStrings(strings)
  const { name, kind, description, publisher, version, source, needs } = hit
  const facts = [publisher, version, source === BUILT_IN ? t('builtIn') : source.replace(/^https?:\/\//, '')]
  return (
    <Row
      title={name}
      badges={
        <>
          <Badge tone={kind === 'scene' ? 'accent' : 'neutral'}>{t(kind)}</Badge>
          {needs.map(({ what, isHere }) => (
            <Badge key={what} tone={isHere === false ? 'warn' : isHere ? 'success' : 'neutral'}>
              {t(isHere === false ? 'missing' : isHere ? 'present' : 'needs', { what })}
            </Badge>
          ))}
        </>
      }
      detail={
        <>
          <p className="tr-excerpt">{description}</p>
          <p>{facts.filter(Boolean).join(' · ')}</p>
        </>
      }
      actions={
        <Button aria-label={t('installOne', { name })} onClick={onChoose}>
          {t('install')}
        </Button>
      }
    />
  )
}
