// Moving files between the user's disk and an operation.
import type { Download, Upload } from '../../../index.d.ts'
import { ApiError } from '../data/api.ts'
import { defineStrings } from '../host/language.ts'

const MAX_BYTES = 64 * 1024 * 1024

const strings = defineStrings({
  tooLarge: ['{name} is over the limit of 64 MiB.', '{name} 超过 64 MiB 的上限。'],
  unreadable: ['{name} could not be read.', '无法读取 {name}。'],
})

/** Opens the browser's file chooser. It resolves to no files if the user cancels. */
export function pickFiles({ accept = '', multiple = false } = {}): Promise<File[]> {
  const input = Object.assign(document.createElement('input'), { type: 'file', accept, multiple })
  return new Promise((resolve) => {
    input.addEventListener('change', () => resolve([...(input.files ?? [])]))
    input.addEventListener('cancel', () => resolve([]))
    input.click()
  })
}

export function toUpload(file: File): Promise<Upload> {
  const { name } = file
  return new Promise((resolve, reject) => {
    if (file.size > MAX_BYTES) return reject(new ApiError('limit.exceeded', strings.now('tooLarge', { name })))
    const reader = new FileReader()
    reader.addEventListener('load', () =>
      resolve({ name, base64: (reader.result as string).split('base64,')[1] ?? '' }),
    )
    reader.addEventListener('error', () => reject(new ApiError('io', strings.now('unreadable', { name }))))
    reader.readAsDataURL(file)
  })
}

export function download({ name, base64 }: Download): void {
  const binary = atob(base64)
  const bytes = new Uint8Array(binary.length)
  for (let at = 0; at < binary.length; at++) bytes[at] = binary.charCodeAt(at)
  saveAs(name, bytes)
}

export function saveAs(name: string, content: BlobPart): void {
  const href = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }))
  Object.assign(document.createElement('a'), { href, download: name }).click()
  // Some browsers read it only once the user has chosen where to save.
  setTimeout(() => URL.revokeObjectURL(href), 60_000)
}
