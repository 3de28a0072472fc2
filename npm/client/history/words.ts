import { useStrings } from '../host/language.ts'
import { strings } from './strings.ts'

const NAMED = [
  ...(['panel', 'menu', 'model', 'script', 'cli', 'shim'] as const),
  ...(['scene', 'memory', 'skill', 'persona', 'preset', 'quick-prompt', 'mcp'] as const),
]

/** Names an actor or a kind of entry. One from a later version shows as it is stored. */
export function useWord(): (stored: string) => string {
  const t = useStrings(strings)
  return (stored) => {
    const key = NAMED.find((name) => name === stored)
    return key ? t(key) : stored
  }
}
