import type { ReactNode } from 'react'
import type { PersonaRow } from '../../../index.d.ts'
import { call } from '../data/api.ts'
import { act, showError } from '../data/useAction.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { useFilter } from '../data/filter.ts'
import { ItemSwitch } from '../scope/ItemSwitch.tsx'
import { useLayer } from '../scope/layer.ts'
import { AddButton, ImportButton } from '../ui/buttons.tsx'
import { Button } from '../ui/controls.tsx'
import { download } from '../ui/files.ts'
import { FilterField, passesFilter } from '../ui/FilterField.tsx'
import { Badge, Callout, List, Loaded, Notice, Row, Toolbar } from '../ui/layout.tsx'
import { byName } from '../ui/format.ts'
import { common } from '../ui/strings.ts'
import { useDialog } from '../ui/useDialog.tsx'
import { PersonaEditor } from './PersonaEditor.tsx'
import { ImportDialog } from '../moving/ImportDialog.tsx'
import { strings } from './strings.ts'

const exportPersonas = (names: string[]): unknown => call('persona.export', { names }).then(download, showError)

export function SubagentsTab(): ReactNode {
  const t = useStrings(strings)
  const layer = useLayer()
  const personas = useQuery('persona.list', { layer })
  const tools = useQuery('switch.list', { layer, kind: 'model-tool' }).data?.items
  const [filter, setFilter] = useFilter('subagents')
  const [dialog, open] = useDialog()
  const all = personas.data?.items ?? []
  const shown = byName(all).filter(({ name, description }) => passesFilter(filter, name, description))
  const edit = (name: string): unknown =>
    call('persona.get', { name }).then((persona) => open(PersonaEditor, { persona }), showError)
  return (
    <>
      <Toolbar>
        <p className="tr-muted tr-grow">{t('intro')}</p>
        <ImportButton onClick={() => open(ImportDialog, { kind: 'persona' })} />
        <AddButton onClick={() => open(PersonaEditor, {})}>{t('create')}</AddButton>
      </Toolbar>
      {tools?.some(({ id, state }) => id === 'subagent_manager_run' && state === 'off') && (
        <Notice tone="warn">{t('cannotRun')}</Notice>
      )}
      {all.length > 0 && (
        <Toolbar>
          <FilterField label={t('filter')} value={filter} onChange={setFilter} />
          <Button onClick={() => exportPersonas(all.map(({ name }) => name))}>{t('exportAll')}</Button>
        </Toolbar>
      )}
      <Loaded query={personas}>
        {() => (
          <List label={t('list')} empty={t(all.length === 0 ? 'empty' : 'noMatch')}>
            {shown.map((persona) => (
              <PersonaItem key={persona.name} persona={persona} onEdit={() => edit(persona.name)} />
            ))}
          </List>
        )}
      </Loaded>
      {dialog}
    </>
  )
}

function PersonaItem({ persona, onEdit }: { persona: PersonaRow; onEdit(): void }): ReactNode {
  const [t, c] = [useStrings(strings), useStrings(common)]
  const { name, description, model, tools, toolsDeny, problem } = persona
  const limits = [
    tools && (tools.length > 0 ? t('onlyTools', { names: tools.join(', ') }) : t('noTools')),
    toolsDeny.length > 0 && t('withoutTools', { names: toolsDeny.join(', ') }),
  ]
  return (
    <Row
      title={name}
      badges={
        <>
          {model && <Badge>{model}</Badge>}
          {problem && <Badge tone="error">{t('needsRepair')}</Badge>}
        </>
      }
      detail={
        <>
          <p className="tr-excerpt">{problem ?? description}</p>
          <p>{limits.filter(Boolean).join(' · ')}</p>
        </>
      }
      actions={
        <ItemSwitch
          kind="persona"
          id={name}
          decision={persona}
          more={[
            { label: c('editOrRename'), onSelect: onEdit },
            { label: c('export'), onSelect: () => exportPersonas([name]) },
            { label: c('delete'), onSelect: () => act('persona.remove', { name }) },
          ]}
        />
      }
    >
      {persona.unconfirmed.length > 0 && (
        <Callout tone="warn" text={t('unconfirmed', { names: persona.unconfirmed.join(', ') })}>
          <Button onClick={() => act('persona.confirm', { name, equipment: persona.equipment })}>{t('confirm')}</Button>
        </Callout>
      )}
    </Row>
  )
}
