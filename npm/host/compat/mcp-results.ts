// A server's tool as the host defines one. The marks that stand in for what a model cannot read are the host's format,
// so a model gets the same from a server whoever runs it.
import { isDeepStrictEqual } from 'node:util'
import type { KnownTool, ToolResult } from '../../../index.d.ts'
import type { Block, Context, ToolDefinition, ToolExecution } from './types.ts'

interface Part {
  type?: string
  text?: string
  name?: string
  uri?: string
  mimeType?: string
  data?: string
}

interface Outcome {
  isError?: boolean
  content: Block[]
}

declare module './types.ts' {
  interface Services {
    attachments: { saveImages(images: { data: Buffer; mediaType?: string }[]): Promise<unknown[]> }
  }
}

const KEPT = 'data remains available to programmatic callers]'
const UNSTORED = 'this result was not admitted to durable model context'

export type CallTool = (args: unknown, exec: ToolExecution) => Promise<ToolResult>

/** Gives a function that defines tools for this host. */
export async function toolDefiner(ctx: Context): Promise<(tool: KnownTool, call: CallTool) => ToolDefinition> {
  const host = await ctx.loader.import<{ assertSupportedJsonSchema(schema: unknown): void }>('@deepseek-ai/dsh-tools')
  function ifSupported(schema: unknown): unknown {
    try {
      host.assertSupportedJsonSchema(schema)
      return schema
    } catch {
      return undefined
    }
  }
  return (tool, call) => define(ctx, tool, tool.outputSchema && ifSupported(tool.outputSchema), call)
}

function define(ctx: Context, tool: KnownTool, structured: unknown, call: CallTool): ToolDefinition {
  const asText = (parts: Part[]): Block[] => blocksOf(parts, tool.name, (image) => unavailable(image, UNSTORED))
  const illustrated = new WeakMap<ToolExecution, { plain: Block[]; rich: Block[] }>()

  async function execute(args: unknown, exec: ToolExecution): Promise<unknown> {
    const { content, structuredContent, isError } = await call(typeof args === 'object' ? (args ?? {}) : {}, exec)
    const parts = content as Part[]
    if (isError === true) throw new Error(asText(parts)[0]!.text)
    if (parts.some(isImage)) {
      illustrated.set(exec, { plain: asText(parts), rich: await withImages(ctx, exec, parts, tool.name) })
    }
    return structuredContent === undefined ? { content } : { content, structuredContent }
  }

  /** What another plugin has made of the result stands. */
  function illustrate(exec: ToolExecution, { isError, content }: Outcome): Block[] | undefined {
    const blocks = illustrated.get(exec)
    illustrated.delete(exec)
    return blocks && !isError && isDeepStrictEqual(content, blocks.plain) ? blocks.rich : undefined
  }

  const schema = {
    type: 'object',
    properties: { content: { type: 'array', items: {} }, structuredContent: structured ?? {} },
    required: structured ? ['content', 'structuredContent'] : ['content'],
    additionalProperties: false,
  }
  const output = { schema, render: (_: unknown, { content }: { content: Part[] }) => asText(content) }
  // The hook has one name in each generation of the host.
  const hooks = { finalizeContent: illustrate, projectContent: illustrate }
  return { name: tool.hostName, description: tool.description, parameters: tool.parameters, output, execute, ...hooks }
}

const isImage = (part: Part | null): boolean => part?.type === 'image'

function unavailable({ mimeType = 'unknown media type' }: Part, reason: string): string {
  return `[image unavailable: ${mimeType}; ${reason}; raw image ${KEPT}`
}

function wordsFor(part: Part | null): string | undefined {
  if (part?.type === 'text') return part.text
  if (part?.type === 'resource_link') return `Resource link: ${part.name ?? ''} (${part.uri ?? ''})`
  if (part?.type === 'resource') return `[embedded resource unsupported; raw resource ${KEPT}`
  if (part?.type === 'audio')
    return `[audio result unsupported: ${part.mimeType ?? 'unknown media type'}; raw audio ${KEPT}`
  return `[unsupported MCP content type: ${part?.type}]`
}

/** Words that follow each other become one block. */
function blocksOf(parts: Part[], tool: string, show: (image: Part) => Block | string): Block[] {
  const blocks: Block[] = []
  let open: Block | undefined
  for (const piece of parts.map((part) => (isImage(part) ? show(part) : wordsFor(part)))) {
    if (piece === undefined) continue
    if (typeof piece === 'object' && piece !== null) {
      blocks.push(piece)
      open = undefined
    } else if (open) open.text += `\n${piece}`
    else blocks.push((open = { type: 'text', text: String(piece) }))
  }
  return blocks.length > 0 ? blocks : [{ type: 'text', text: `(${tool} returned no model-visible content)` }]
}

async function withImages(ctx: Context, exec: ToolExecution, parts: Part[], tool: string): Promise<Block[]> {
  try {
    const stored = await store(ctx, exec, parts.filter(isImage))
    return blocksOf(parts, tool, () => ({ type: 'image', attachment: stored.shift() }))
  } catch (cause) {
    return blocksOf(parts, tool, (image) => ({ type: 'text', text: unavailable(image, (cause as Error).message) }))
  }
}

async function store(ctx: Context, { agent }: ToolExecution, images: Part[]): Promise<unknown[]> {
  const { provider = '', model = '' } = agent?.session.requestHeader()?.config ?? agent?.options ?? {}
  const [attachments, info] = [ctx.get('attachments'), await ctx.get('llm')?.resolveModelInfo(provider, model)]
  if (!info?.inputModalities?.includes('image')) throw new Error(`model "${model}" does not declare image input`)
  if (!attachments) throw new Error('this DSH keeps no attachments')
  return attachments.saveImages(
    images.map(({ data = '', mimeType }) => ({ data: Buffer.from(data, 'base64'), mediaType: mimeType })),
  )
}
