import { useContext } from 'react'
import { LanguageContext } from '../host/language.ts'

export function useDate(): (milliseconds: number) => string {
  const language = useContext(LanguageContext)
  return (milliseconds) => new Date(milliseconds).toLocaleDateString(language, { dateStyle: 'medium' })
}

export function formatSize(bytes: number): string {
  return bytes < 2 ** 20 ? `${Math.ceil(bytes / 1024)} KB` : `${(bytes / 2 ** 20).toFixed(1)} MB`
}
