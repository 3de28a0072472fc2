import { useStore } from '../data/store.ts'
import { useQuery } from '../data/useQuery.ts'
import { useStrings } from '../host/language.ts'
import { shownLayer } from '../scope/layer.ts'
import { lastName } from '../ui/format.ts'
import { strings } from './strings.ts'

const EVERYWHERE = ['global', '_shared'] as const

export function isEverywhere(scene: string): scene is (typeof EVERYWHERE)[number] {
  return EVERYWHERE.some((name) => name === scene)
}

export function useSceneLabel(): (scene: string) => string {
  const t = useStrings(strings)
  const [own, projects] = [useStore(shownLayer)?.projectScene, useQuery('project.list', {}).data?.items]
  return (scene) => {
    if (isEverywhere(scene)) return t(scene)
    const path = projects?.find((project) => project.scene === scene)?.path
    return scene === own ? t('thisProject') : path ? t('projectNamed', { name: lastName(path) }) : scene
  }
}

/** The places that a memory can be put in, as the options of a `Select`. */
export function useSceneOptions(current: string): { value: string; label: string }[] {
  const [labelOf, own] = [useSceneLabel(), useStore(shownLayer)?.projectScene]
  const scenes = useQuery('scene.list', {}).data?.items.map(({ name }) => name) ?? []
  const projects = useQuery('project.list', {}).data?.items.map(({ scene }) => scene) ?? []
  const all = [...(own ? [own] : []), ...EVERYWHERE, ...scenes, ...projects, current]
  return [...new Set(all)].map((value) => ({ value, label: labelOf(value) }))
}
