import { useContext, useEffect, useRef, useState } from 'react'
import type { SkillList, SkillPage, SkillRow } from '../../../index.d.ts'
import { type ApiError, call } from '../data/api.ts'
import { revision } from '../data/revision.ts'
import { useStore } from '../data/store.ts'
import { LanguageContext } from '../host/language.ts'

const PAGE = 100

interface Answer {
  /** Changes when the rows on show are those of another filter. */
  filter?: string
  groups?: SkillPage['groups']
  error?: ApiError
}

type SkillRows = Answer & { at(offset: number): SkillRow | undefined }
type Held = Answer & { pages: Record<number, SkillRow[]> }

/** Fetches only the pages that hold `offsets`. Old rows stay until new ones have come, so nothing flickers. */
export function useSkillRows(args: SkillList, offsets: number[]): SkillRows {
  const [held, setHeld] = useState<Held>({ pages: {} })
  const filter = JSON.stringify(args)
  const edition = [filter, useStore(revision), useContext(LanguageContext)].join()
  const wanted = held.filter === filter ? [...new Set(offsets.map((offset) => Math.floor(offset / PAGE)))].join() : ''
  const asked = useRef({ edition: '', pages: new Set<number>() })

  useEffect(() => {
    if (asked.current.edition !== edition) asked.current = { edition, pages: new Set() }
    const round = asked.current
    for (const page of wanted.split(',').map(Number)) {
      if (round.pages.has(page)) continue
      round.pages.add(page)
      call('skill.list', { ...(JSON.parse(filter) as SkillList), offset: page * PAGE, limit: PAGE }).then(
        ({ groups, items }) =>
          asked.current === round &&
          setHeld((old) => ({ filter, groups, pages: { ...(old.filter === filter && old.pages), [page]: items } })),
        (error: ApiError) => asked.current === round && setHeld({ error, pages: {} }),
      )
    }
  }, [edition, filter, wanted])

  return { ...held, at: (offset) => held.pages[Math.floor(offset / PAGE)]?.[offset % PAGE] }
}
