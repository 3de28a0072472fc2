// Calls one tool, with a form made from its schema.
import { type ReactNode, useState } from 'react'
import type { JsonValue, ServerToolRow, ToolResult } from '../../../index.d.ts'
import { ApiError, call } from '../data/api.ts'
import { useJob } from '../data/useJob.ts'
import { useStrings } from '../host/language.ts'
import { useLayer } from '../scope/layer.ts'
import { Select, TextField } from '../ui/controls.tsx'
import { Dialog } from '../ui/Dialog.tsx'
import { Disclosure, Notice } from '../ui/layout.tsx'
import { strings } from './strings.ts'

const SHOWN_CHARS = 100_000

interface Schema {
  type?: string | string[]
  description?: string
  default?: JsonValue
  enum?: JsonValue[]
  anyOf?: Schema[]
  properties?: Record<string, Schema | null>
  required?: string[]
}

interface Parameter {
  name: string
  schema: Schema
  /** Its one type, apart from `null`. */
  type: string | undefined
  choices: JsonValue[] | undefined
  isRequired: boolean
}

function parametersOf({ properties = {}, required = [] }: Schema): Parameter[] {
  return Object.entries(properties).map(([name, written]) => {
    const schema = written ?? {}
    const branches = Array.isArray(schema.anyOf) ? schema.anyOf : [schema]
    const types = branches.flatMap((branch) => branch?.type ?? 'any').filter((type) => type !== 'null')
    const type = types.length === 1 ? types[0] : undefined
    const choices = Array.isArray(schema.enum) ? schema.enum : type === 'boolean' ? [true, false] : undefined
    return { name, schema, type, choices, isRequired: required.includes(name) }
  })
}

/** Whatever is not text is typed as JSON. Where text would do too, what is not JSON is text. */
function valueOf({ name, type, choices }: Parameter, typed: string): JsonValue {
  if (type === 'string' && !choices) return typed
  try {
    return JSON.parse(typed) as JsonValue
  } catch {
    if (type === undefined || type === 'any') return typed
    throw new ApiError('args.invalid', strings.now('notJson', { name }))
  }
}

export function TryDialog(props: { server: string; tool: ServerToolRow; onClose(): void }): ReactNode {
  const { server, tool, onClose } = props
  const [t, layer, job] = [useStrings(strings), useLayer(), useJob()]
  const [typed, setTyped] = useState<ReadonlyMap<string, string>>(new Map())
  const [result, setResult] = useState<ToolResult>()
  const parameters = parametersOf(tool.parameters as Schema)

  async function run(): Promise<void> {
    setResult(undefined)
    const given = parameters.filter(({ name }) => typed.get(name))
    const values = Object.fromEntries(given.map((it) => [it.name, valueOf(it, typed.get(it.name)!)]))
    const args = { name: server, tool: tool.name, arguments: values, layer }
    setResult(await job.run((options) => call('mcp.call', args, options)))
  }

  return (
    <Dialog
      title={tool.name}
      submit={{ label: t('run'), run, staysOpen: true, isDanger: tool.hints.destructive }}
      progress={{ job, label: t('calling') }}
      onClose={onClose}
    >
      <p className="tr-muted">{t('calledAs', { name: tool.hostName })}</p>
      <p style={{ whiteSpace: 'pre-wrap' }}>{tool.description}</p>
      <Disclosure title={t('schema')}>
        <pre className="tr-code" tabIndex={0}>
          {JSON.stringify(tool.parameters, null, 2)}
        </pre>
      </Disclosure>
      {parameters.map((parameter) => (
        <ParameterField
          key={parameter.name}
          parameter={parameter}
          value={typed.get(parameter.name) ?? ''}
          onChange={(value) => setTyped(new Map(typed).set(parameter.name, value))}
        />
      ))}
      {result && <Result result={result} />}
    </Dialog>
  )
}

function ParameterField(props: { parameter: Parameter; value: string; onChange(value: string): void }): ReactNode {
  const { parameter, ...control } = props
  const { name, schema, type, choices, isRequired } = parameter
  const field = { label: name, hint: typeof schema.description === 'string' ? schema.description : '', ...control }
  const shown = (value: JsonValue | undefined): string => (typeof value === 'string' ? value : JSON.stringify(value))
  if (choices) {
    const options = choices.map((choice) => ({ value: JSON.stringify(choice), label: shown(choice) }))
    return <Select {...field} options={[{ value: '', label: '' }, ...options]} />
  }
  const example = type === 'array' ? '["…"]' : type === 'object' ? '{"…": "…"}' : undefined
  return (
    <TextField
      {...field}
      required={isRequired}
      isCode={type !== 'string'}
      rows={example ? 3 : undefined}
      placeholder={shown(schema.default) ?? example}
    />
  )
}

function Result({ result }: { result: ToolResult }): ReactNode {
  const parts = result.content as ({ type?: string; text?: unknown; mimeType?: string; data?: string } | null)[]
  return (
    <Notice tone={result.isError ? 'error' : 'success'}>
      {parts.map((part, index) =>
        part?.type === 'image' && /^image\/(png|jpeg|gif|webp)$/.test(part.mimeType ?? '') ? (
          <img key={index} alt={part.mimeType} src={`data:${part.mimeType};base64,${part.data}`} />
        ) : (
          <pre key={index} className="tr-code tr-mcp-output" tabIndex={0}>
            {(typeof part?.text === 'string' ? part.text : JSON.stringify(part, null, 2)).slice(0, SHOWN_CHARS)}
          </pre>
        ),
      )}
    </Notice>
  )
}
