// Strings live beside their feature, each with its English and its Chinese, so neither can be left out.
import { createContext, useContext } from 'react'
import type { Language } from '../../../index.d.ts'
import type { ClientContext } from './types.ts'

export const NAMESPACE = 'dsh-toolroom'
export const LanguageContext = createContext<Language>('en')

let ask: (key: string) => string = () => 'en'

/** The host has no way to ask for its language, so it is asked to translate the language's own code. */
export function followHostLanguage(ctx: ClientContext): void {
  ctx.effect(() => ctx.locale.register(NAMESPACE, { en: { language: 'en' }, zh: { language: 'zh' } }))
  ask = ctx.locale.bind(NAMESPACE)
}

export function currentLanguage(): Language {
  return ask('language') === 'zh' ? 'zh' : 'en'
}

export type Translate<Key extends string> = (key: Key, values?: Record<string, string | number>) => string

export interface Strings<Key extends string> {
  /** For code outside components. */
  now: Translate<Key>
  in(language: Language): Translate<Key>
}

/** A text may hold `{name}` placeholders. `{s}` is the plural ending for `count`. */
export function defineStrings<Key extends string>(texts: Record<Key, [en: string, zh: string]>): Strings<Key> {
  const translator =
    (column: 0 | 1): Translate<Key> =>
    (key, values = {}) =>
      texts[key][column].replace(/\{(\w+)\}/g, (whole, name: string) =>
        name === 's' ? (Number(values.count) === 1 ? '' : 's') : String(values[name] ?? whole),
      )
  const translators = { en: translator(0), zh: translator(1) }
  return { in: (language) => translators[language], now: (key, values) => translators[currentLanguage()](key, values) }
}

export function useStrings<Key extends string>(strings: Strings<Key>): Translate<Key> {
  return strings.in(useContext(LanguageContext))
}
