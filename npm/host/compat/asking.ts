// One call to a model that belongs to no conversation, and so is in no log.
import type { AskModel } from '../../../index.d.ts'
import { ourMessage } from './messages.ts'
import type { Agent, Context } from './types.ts'

/** Asks the model that an agent last used. Reasoning would use up the answer's few tokens, so it is turned off. */
export async function askAside(
  ctx: Context,
  agent: Agent,
  { system, prompt, maxTokens }: AskModel,
  signal: AbortSignal,
): Promise<string> {
  const [llm, route] = [ctx.get('llm'), agent.session.requestHeader()?.config]
  if (!llm || !route) throw new Error('The conversation has no model.')
  const { provider, model } = route
  const off = (await llm.resolveModelInfo(provider, model)).reasoning?.efforts.find(
    ({ id }) => id === 'off' || id === 'none',
  )
  const messages = [ourMessage(agent, prompt)]
  let answer = ''
  for await (const chunk of llm.stream({
    provider,
    model,
    system,
    messages,
    maxTokens,
    signal,
    ...(off && { reasoningEffort: off.id }),
  })) {
    if (chunk.type === 'text-delta') answer += chunk.text
  }
  return answer
}
