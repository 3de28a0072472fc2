import type { ReactNode } from 'react'
import { TokenSection } from '../access/TokenSection.tsx'
import { useQuery } from '../data/useQuery.ts'
import { defineStrings, useStrings } from '../host/language.ts'
import { ModelToolsSection } from '../model-tools/ModelToolsSection.tsx'
import { Boundary } from '../ui/Boundary.tsx'
import { Backups } from './Backups.tsx'
import { Capabilities, usePageFeatures } from './Capabilities.tsx'
import { ChatSection } from './ChatSection.tsx'
import { Checkup } from './Checkup.tsx'
import { Guide } from './Guide.tsx'
import './host-tab.css'
import { InjectionSection } from './InjectionSection.tsx'
import { LogSection } from './LogSection.tsx'

const strings = defineStrings({ unknown: ['unknown', '未知'] })

const SECTIONS = [TokenSection, ChatSection, InjectionSection, ModelToolsSection, Checkup, Backups, LogSection]

export function HostTab(): ReactNode {
  const t = useStrings(strings)
  const host = useQuery('host.get', { pageFeatures: usePageFeatures() })
  const { hostVersion, version, nodeVersion, dataDir } = host.data ?? {}
  return (
    <div className="tr-sections">
      <dl className="tr-versions">
        {Object.entries({ DSH: hostVersion, Toolroom: version, 'Node.js': nodeVersion }).map(([name, value]) => (
          <div key={name}>
            <dt className="tr-muted">{name}</dt>
            <dd>{value === null ? t('unknown') : (value ?? '…')}</dd>
          </div>
        ))}
      </dl>
      <Capabilities host={host} />
      {SECTIONS.map((Part, index) => (
        <Boundary key={index}>
          <Part />
        </Boundary>
      ))}
      <Guide dataDir={dataDir} />
    </div>
  )
}
