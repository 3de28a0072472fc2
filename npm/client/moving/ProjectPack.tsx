// What a project offers: the scene at `.dsh/scene/`, and its files for other agents.
import { type ReactNode, useEffect, useState } from 'react'
import type { LayerRef } from '../../../index.d.ts'
import { change } from '../data/useAction.ts'
import { useOnce, useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { useCurrentConversation } from '../host/slots.ts'
import { toast } from '../data/toast.ts'
import { Pending } from './Pending.tsx'
import { ReviewDialog } from './ReviewDialog.tsx'
import { strings } from './strings.ts'

const SENTENCES = {
  new: 'projectNew',
  changed: 'projectChanged',
  accepted: 'projectAccepted',
  declined: 'projectDeclined',
} as const

export type Offered = 'projectPack' | 'repository'

export interface ProjectPack {
  of: Offered
  layer: LayerRef
  sentence: string
  /** The user has not answered to this content. */
  isOpen: boolean
  isBroken: boolean
  digest?: string
}

/** What the open conversation's project offers: its scene, and its files for other agents. */
export function useProjectOffers(): ProjectPack[] {
  const t = useStrings(strings)
  const workspace = useCurrentConversation()?.workspace
  const args = workspace ? { layer: { workspace } } : null
  const [pack, repository] = [useQuery('projectPack.get', args), useQuery('repository.get', args)]
  // The last project's offer must not be answered in this one's name.
  if (!workspace || pack.isStale || repository.isStale) return []
  const [{ data, error }, files] = [pack, repository.data]
  const [layer, offers] = [{ workspace }, [] as ProjectPack[]]
  function add(of: Offered, sentence: string, { status, digest }: { status: string; digest: string }): void {
    offers.push({ of, layer, sentence, isOpen: status === 'new' || status === 'changed', isBroken: false, digest })
  }
  if (error && /^(pack|limit|name)\./.test(error.code)) {
    offers.push({
      of: 'projectPack',
      layer,
      sentence: t('projectBroken', { cause: error.message }),
      isOpen: false,
      isBroken: true,
    })
  }
  if (data?.offer) add('projectPack', t(SENTENCES[data.offer.status], { scene: data.offer.scene }), data.offer)
  if (files) add('repository', t(`repository${files.status}`, { places: files.places.join(t('comma')) }), files)
  return offers
}

export function ProjectPackDialog({
  offer: { of, layer },
  onClose,
}: {
  offer: ProjectPack
  onClose(): void
}): ReactNode {
  const t = useStrings(strings)
  const preview = useOnce(`${of}.preview`, { layer })
  const title = t(of === 'repository' ? of : 'project')
  if (!preview.data) return <Pending title={title} query={preview} onClose={onClose} />
  const { digest } = preview.data
  return (
    <ReviewDialog
      title={title}
      intro={t(of === 'repository' ? 'repositoryIntro' : 'packIntro')}
      report={preview.data}
      confirmLabel={t('accept')}
      apply={(choices) => change(`${of}.accept`, { ...choices, layer, digest })}
      onClose={onClose}
    />
  )
}

const announced = new Set<string>()

/** Tells of an unanswered pack once per page load, as someone who has just cloned a project may never open the panel. */
export function ProjectPackPrompt(): ReactNode {
  const t = useStrings(strings)
  const pack = useProjectOffers().find(({ isOpen }) => isOpen)
  const [reviewed, setReviewed] = useState<ProjectPack>()
  useEffect(() => {
    if (!pack?.isOpen || !pack.digest || announced.has(pack.digest)) return
    announced.add(pack.digest)
    // The panel shows the offer itself.
    if (document.querySelector('.tr-panel')) return
    toast({ text: pack.sentence, action: { label: t('review'), run: () => setReviewed(pack) } })
  })
  return reviewed && <ProjectPackDialog offer={reviewed} onClose={() => setReviewed(undefined)} />
}
