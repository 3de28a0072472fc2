// The two streaming protocols that DSH speaks: chat completions on 0.1, and messages on 0.2.
import type { IncomingMessage, ServerResponse } from 'node:http'

export interface Answer {
  text: string
  calls?: { id: string; name: string; json: string }[]
}

export function streamAnswer(req: IncomingMessage, res: ServerResponse, model: string, answer: Answer): void {
  res.writeHead(200, { 'content-type': 'text/event-stream' })
  res.end(req.url?.endsWith('/messages') ? asMessages(model, answer) : asChatCompletions(model, answer))
}

function asChatCompletions(model: string, { calls, text }: Answer): string {
  const toolCalls = calls?.map(({ id, name, json }, index) => ({
    index,
    id,
    type: 'function',
    function: { name, arguments: json },
  }))
  const usage = { prompt_tokens: 10, completion_tokens: 2, total_tokens: 12 }
  const chunks = [
    {
      choices: [{ index: 0, delta: { role: 'assistant', ...(calls ? { tool_calls: toolCalls } : { content: text }) } }],
    },
    { choices: [{ index: 0, delta: {}, finish_reason: calls ? 'tool_calls' : 'stop' }], usage },
  ].map((fields) => JSON.stringify({ id: 'scripted', object: 'chat.completion.chunk', model, ...fields }))
  return [...chunks, '[DONE]'].map((data) => `data: ${data}\n\n`).join('')
}

function asMessages(model: string, { calls, text }: Answer): string {
  const usage = { input_tokens: 10, output_tokens: 2 }
  const blocks = calls?.map(({ id, name, json }) => [
    { type: 'tool_use', id, name, input: {} },
    { type: 'input_json_delta', partial_json: json },
  ]) ?? [
    [
      { type: 'text', text: '' },
      { type: 'text_delta', text },
    ],
  ]
  return [
    { type: 'message_start', message: { id: 'scripted', role: 'assistant', model, content: [], usage } },
    ...blocks.flatMap(([block, delta], index) => [
      { type: 'content_block_start', index, content_block: block },
      { type: 'content_block_delta', index, delta },
      { type: 'content_block_stop', index },
    ]),
    { type: 'message_delta', delta: { stop_reason: calls ? 'tool_use' : 'end_turn' }, usage },
    { type: 'message_stop' },
  ]
    .map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`)
    .join('')
}
