import { useContext } from 'react'
import { LanguageContext } from '../host/language.ts'

type Format = (milliseconds: number) => string

export function useDate(): Format {
  const language = useContext(LanguageContext)
  return (milliseconds) => new Date(milliseconds).toLocaleDateString(language, { dateStyle: 'medium' })
}

/** With seconds, as changes and backups often come in one minute. */
export function useTime(): Format {
  const language = useContext(LanguageContext)
  return (milliseconds) => new Date(milliseconds).toLocaleString(language, { dateStyle: 'medium', timeStyle: 'medium' })
}

export function formatSize(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`
  const [count, unit] = bytes < 2 ** 20 ? [bytes / 1024, 'KiB'] : [bytes / 2 ** 20, 'MiB']
  return `${Number(count.toFixed(1))} ${unit}`
}

/** An estimate has no use for more than three digits. */
export function rounded(tokens: number): string {
  return Math.abs(tokens).toLocaleString('en-US', { maximumSignificantDigits: 3 })
}

export function lastName(path: string): string {
  return path.split(/[/\\]/).findLast(Boolean) ?? path
}

export const collator = new Intl.Collator(undefined, { numeric: true })

/** As people sort: s2 comes before s10. */
export function byName<T extends { name: string }>(rows: T[]): T[] {
  return rows.toSorted((a, b) => collator.compare(a.name, b.name))
}

/** The first few of a list that may run into thousands. */
export function some(names: string[], shown = 8): string {
  return names.slice(0, shown).join(', ') + (names.length > shown ? ` … (+${names.length - shown})` : '')
}
