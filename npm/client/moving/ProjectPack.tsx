// The scene that a project keeps at `.dsh/scene/`.
import { type ReactNode, useEffect, useState } from 'react'
import type { LayerRef } from '../../../index.d.ts'
import { change } from '../data/useAction.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { useCurrentConversation } from '../host/slots.ts'
import { toast } from '../data/toast.ts'
import { Pending, useOnce } from './Pending.tsx'
import { ReviewDialog } from './ReviewDialog.tsx'
import { strings } from './strings.ts'

const SENTENCES = {
  new: 'projectNew',
  changed: 'projectChanged',
  accepted: 'projectAccepted',
  declined: 'projectDeclined',
} as const

interface ProjectPack {
  layer: LayerRef
  sentence: string
  /** The user has not answered to this content. */
  isOpen: boolean
  isBroken: boolean
  digest?: string
}

/** The pack of the open conversation's project, if it has one. */
export function useProjectPack(): ProjectPack | undefined {
  const t = useStrings(strings)
  const workspace = useCurrentConversation()?.workspace
  const { data, error } = useQuery('projectPack.get', workspace ? { layer: { workspace } } : null)
  if (!workspace) return undefined
  const layer = { workspace }
  if (error && /^(pack|limit|name)\./.test(error.code)) {
    return { layer, sentence: t('projectBroken', { cause: error.message }), isOpen: false, isBroken: true }
  }
  if (!data?.offer) return undefined
  const { scene, status, digest } = data.offer
  const isOpen = status === 'new' || status === 'changed'
  return { layer, sentence: t(SENTENCES[status], { scene }), isOpen, isBroken: false, digest }
}

export function ProjectPackDialog({ layer, onClose }: { layer: LayerRef; onClose(): void }): ReactNode {
  const t = useStrings(strings)
  const preview = useOnce('projectPack.preview', { layer })
  if (!preview.data) return <Pending title={t('project')} query={preview} onClose={onClose} />
  const { digest } = preview.data
  return (
    <ReviewDialog
      title={t('project')}
      intro={t('packIntro')}
      report={preview.data}
      confirmLabel={t('accept')}
      apply={(choices) => change('projectPack.accept', { ...choices, layer, digest })}
      onClose={onClose}
    />
  )
}

const announced = new Set<string>()

/** Tells of an unanswered pack once per page load, as someone who has just cloned a project may never open the panel. */
export function ProjectPackPrompt(): ReactNode {
  const t = useStrings(strings)
  const pack = useProjectPack()
  const [reviewed, setReviewed] = useState<LayerRef>()
  useEffect(() => {
    if (!pack?.isOpen || !pack.digest || announced.has(pack.digest)) return
    announced.add(pack.digest)
    // The panel shows the offer itself.
    if (document.querySelector('.tr-panel')) return
    toast({ text: pack.sentence, action: { label: t('review'), run: () => setReviewed(pack.layer) } })
  })
  return reviewed && <ProjectPackDialog layer={reviewed} onClose={() => setReviewed(undefined)} />
}
