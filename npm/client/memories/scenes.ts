import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { strings } from './strings.ts'

const EVERYWHERE = ['global', '_shared'] as const

export function isEverywhere(scene: string): scene is (typeof EVERYWHERE)[number] {
  return EVERYWHERE.some((name) => name === scene)
}

export function useSceneLabel(): (scene: string) => string {
  const t = useStrings(strings)
  return (scene) => (isEverywhere(scene) ? t(scene) : scene)
}

/** The places that a memory can be put in, as the options of a `Select`. */
export function useSceneOptions(current: string): { value: string; label: string }[] {
  const labelOf = useSceneLabel()
  const scenes = useQuery('scene.list', {}).data?.items.map(({ name }) => name) ?? []
  return [...new Set([...EVERYWHERE, ...scenes, current])].map((value) => ({ value, label: labelOf(value) }))
}
