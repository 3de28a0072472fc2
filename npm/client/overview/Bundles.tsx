import type { ReactNode } from 'react'
import { act } from '../data/useAction.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { ItemSwitch } from '../scope/ItemSwitch.tsx'
import { useLayer } from '../scope/layer.ts'
import { Badge, List, Row, Section } from '../ui/layout.tsx'
import { common } from '../ui/strings.ts'
import { strings } from './strings.ts'

/** The plugins of other agents that were imported. */
export function Bundles(): ReactNode {
  const [t, c, layer] = [useStrings(strings), useStrings(common), useLayer()]
  const bundles = useQuery('bundle.list', { layer }).data?.items ?? []
  if (bundles.length === 0) return null
  return (
    <Section title={t('bundles')}>
      <List label={t('bundles')}>
        {bundles.map((bundle) => {
          const { name, version, description, members } = bundle
          const on = members.filter(({ state }) => state !== 'off').length
          const more = [
            on < members.length && {
              label: t('allOn'),
              onSelect: () => act('switch.set', { layer, kind: 'bundle', ids: [name], state: 'on' }),
            },
            { label: c('delete'), onSelect: () => act('bundle.remove', { name }) },
          ]
          return (
            <Row
              key={name}
              title={name}
              badges={
                <>
                  <span className="tr-muted">{version}</span>
                  <Badge title={members.map(({ id }) => id).join(', ')}>
                    {t('members', { on, count: members.length })}
                  </Badge>
                </>
              }
              detail={<p className="tr-excerpt">{description}</p>}
              actions={<ItemSwitch kind="bundle" id={name} decision={bundle} more={more} />}
            />
          )
        })}
      </List>
    </Section>
  )
}
