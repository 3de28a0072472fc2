import type { ReactNode } from 'react'
import type { HostInfo, Support } from '../../../index.d.ts'
import type { Query } from '../data/useQuery.ts'
import { defineStrings, useStrings } from '../host/language.ts'
import { useCurrentConversation, useHost } from '../host/slots.ts'
import type { MenuServices } from '../menu/types.ts'
import { Badge, Disclosure, List, Loaded, Row, type Tone } from '../ui/layout.tsx'

const strings = defineStrings({
  title: ['What this DSH supports', '此 DSH 支持的功能'],
  native: ['Native', '原生'],
  adapted: ['Adapted', '已适配'],
  unavailable: ['Unavailable', '不可用'],
})

const TONES: Record<Support, Tone> = { native: 'success', adapted: 'accent', unavailable: 'neutral' }

/** What the host's page offers, which only the browser can see. */
export function usePageFeatures(): string[] {
  const { ctx } = useHost()
  const conversation = useCurrentConversation()
  const triggers = ctx.get<MenuServices['inputTriggers']>('inputTriggers')
  const scope = conversation && ctx.get<MenuServices['sessions']>('sessions')?.scope(conversation.id)
  const layout = ctx.get<object>('layout')
  const hasPages = layout !== undefined && 'selectPanel' in layout
  const found = {
    inputTriggers: triggers,
    // With no conversation open there is no menu to look at. Breadcrumbs came along with pages.
    'inputTriggers.header': triggers && (scope ? 'headers' in triggers.sessionOf(scope) : hasPages),
    layout,
    'layout.selectPanel': hasPages,
  }
  return Object.entries(found).flatMap(([feature, isThere]) => (isThere ? feature : []))
}

export function Capabilities({ host }: { host: Query<HostInfo> }): ReactNode {
  const t = useStrings(strings)
  const badges = (Object.keys(TONES) as Support[]).map((support) => {
    const count = host.data?.capabilities.filter((capability) => capability.support === support).length
    return count ? <Badge key={support} tone={TONES[support]}>{`${t(support)} ${count}`}</Badge> : null
  })
  return (
    <Disclosure title={t('title')} badges={badges}>
      <Loaded query={host}>
        {({ capabilities }) => (
          <List label={t('title')}>
            {capabilities.map(({ id, title, support, reason }) => (
              <Row key={id} title={title} detail={reason} actions={<Badge tone={TONES[support]}>{t(support)}</Badge>} />
            ))}
          </List>
        )}
      </Loaded>
    </Disclosure>
  )
}
