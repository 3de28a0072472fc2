// What the route answers by itself, before the core is asked.
import type { Caller } from '../../../index.d.ts'
import { failure } from '../core.ts'

export type Answer = [status: number, json: Buffer | string]

const REFUSALS = {
  notAdmitted: [
    403,
    'http.refused',
    'DSH did not admit this request. Open DSH by its own URL.',
    'DSH 拒绝了此请求。请通过 DSH 给出的网址打开页面。',
  ],
  method: [405, 'http.method', 'Use POST.', '请使用 POST。'],
  header: [
    403,
    'http.refused',
    'Send the header "x-dsh-plugin: dsh-toolroom".',
    '请发送请求头“x-dsh-plugin: dsh-toolroom”。',
  ],
  tooLarge: [
    413,
    'limit.exceeded',
    "The request is over {} bytes. maxRequestBytes in Toolroom's config raises the limit.",
    '请求超过 {} 字节。可通过 Toolroom 配置中的 maxRequestBytes 提高上限。',
  ],
  incomplete: [400, 'http.invalid', 'The request did not arrive whole. Send it again.', '请求未完整送达，请重新发送。'],
  switchedOff: [
    200,
    'plugin.off',
    'Toolroom is switched off. Set "enabled: true" in its config in cordis.patch.yml to use it.',
    'Toolroom 已关闭。如需使用，请在 cordis.patch.yml 中把它的配置改为“enabled: true”。',
  ],
} as const

export function refuse(why: keyof typeof REFUSALS, { language }: Caller, figure?: number): Answer {
  const [status, code, en, zh] = REFUSALS[why]
  return [status, failure(code, (language === 'zh' ? zh : en).replace('{}', String(figure)))]
}
