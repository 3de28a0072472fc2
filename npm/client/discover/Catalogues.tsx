import { type ReactNode, useState } from 'react'
import type { CatalogFormat } from '../../../index.d.ts'
import { act } from '../data/useAction.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { Button, Select, Switch, TextField } from '../ui/controls.tsx'
import { Disclosure, List, Row, Toolbar } from '../ui/layout.tsx'
import { common } from '../ui/strings.ts'
import { strings } from './strings.ts'

const FORMATS: Record<CatalogFormat, string> = {
  'mcp-registry': 'MCP Registry',
  'claude-marketplace': 'Claude marketplace',
  modelscope: 'ModelScope',
  'skills-sh': 'skills.sh',
}

export function Catalogues(): ReactNode {
  const [t, c] = [useStrings(strings), useStrings(common)]
  const sources = useQuery('catalogSource.list', {}).data?.items ?? []
  const [typed, setTyped] = useState('')
  const [chosen, choose] = useState<CatalogFormat>('mcp-registry')
  const options = (Object.keys(FORMATS) as CatalogFormat[]).map((value) => ({ value, label: FORMATS[value] }))
  const add = (): unknown =>
    act('catalogSource.add', { url: typed, format: chosen }).then((done) => done && setTyped(''))
  return (
    <Disclosure title={t('sources')}>
      <List label={t('sources')}>
        {sources.map(({ url, format, isOn, isCustom }) => (
          <Row
            key={url}
            title={FORMATS[format]}
            detail={url}
            actions={
              <>
                {isCustom && (
                  <Button variant="ghost" onClick={() => act('catalogSource.remove', { url })}>
                    {c('delete')}
                  </Button>
                )}
                <Switch label={url} checked={isOn} onChange={(on) => act('catalogSource.switch', { url, on })} />
              </>
            }
          />
        ))}
      </List>
      <Toolbar>
        <TextField label={t('sourceUrl')} hideLabel placeholder={t('sourceUrl')} value={typed} onChange={setTyped} />
        <Select<CatalogFormat> label={t('format')} hideLabel value={chosen} options={options} onChange={choose} />
        <Button disabled={!typed.trim()} onClick={add}>
          {t('add')}
        </Button>
      </Toolbar>
    </Disclosure>
  )
}
