// What the panel offers by itself: moving in, until that is answered, and the project's scene.
import type { ReactNode } from 'react'
import { act } from '../data/useAction.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { Button } from '../ui/controls.tsx'
import { Notice } from '../ui/layout.tsx'
import { useDialog } from '../ui/useDialog.tsx'
import { MoveInDialog } from './MoveInDialog.tsx'
import { ProjectPackDialog, useProjectOffers } from './ProjectPack.tsx'
import { strings } from './strings.ts'

export function MovingOffers(): ReactNode {
  const t = useStrings(strings)
  const sources = useQuery('migrate.offer', {}).data?.sources ?? []
  const packs = useProjectOffers()
  const [dialog, open] = useDialog()
  return (
    <>
      {sources.length > 0 && (
        <Offer
          text={t('offer', { sources: sources.join(t('comma')) })}
          refusal={t('notNow')}
          onReview={() => open(MoveInDialog, {})}
          onRefuse={() => act('migrate.dismiss', {})}
        />
      )}
      {packs.map((pack) =>
        pack.isBroken ? (
          <Notice key={pack.of} tone="warn">
            {pack.sentence}
          </Notice>
        ) : (
          pack.isOpen && (
            <Offer
              key={pack.of}
              text={pack.sentence}
              refusal={t('decline')}
              onReview={() => open(ProjectPackDialog, { offer: pack })}
              onRefuse={() => act(`${pack.of}.decline`, { layer: pack.layer })}
            />
          )
        ),
      )}
      {dialog}
    </>
  )
}

function Offer(props: { text: string; refusal: string; onReview(): void; onRefuse(): void }): ReactNode {
  const t = useStrings(strings)
  return (
    <Notice tone="accent">
      <div className="tr-toolbar tr-moving-offer">
        <p>{props.text}</p>
        <Button variant="primary" onClick={props.onReview}>
          {t('review')}
        </Button>
        <Button onClick={props.onRefuse}>{props.refusal}</Button>
      </div>
    </Notice>
  )
}
