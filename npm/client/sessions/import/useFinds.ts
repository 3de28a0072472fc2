// The transcripts on offer in the import dialog: from the usual folders, from a path, or uploaded.
import { useCallback, useEffect, useRef, useState } from 'react'
import type { FoundTranscript, UploadedTranscript } from '../../../../index.d.ts'
import { type ApiError, call, type CallOptions } from '../../data/api.ts'
import { toUpload } from '../../ui/files.ts'

/** Small enough for the host to take in without a stall. */
const PIECE_BYTES = 1024 * 1024

export interface Finds {
  /** A path, or one of the two other sources. */
  from: 'usual' | 'upload' | { path: string }
  items: FoundTranscript[]
  problems: string[]
}

export interface Finder {
  finds?: Finds
  lookIn(path: string, options: CallOptions): Promise<Finds>
  upload(files: File[], options: CallOptions): Promise<Finds>
  /** Keeps the uploads until `work` has ended, even if the dialog closes first. */
  keepFor<T>(work: Promise<T>): Promise<T>
}

export function useFinds(): Finder {
  const [finds, setFinds] = useState<Finds>()
  const uploads = useRef<string[]>([])
  const uses = useRef<Promise<unknown>[]>([])
  const latest = useRef<Promise<Finds>>()

  /** Only the last search shows, whichever ends first. */
  const show = useCallback(async (search: Promise<Finds>): Promise<Finds> => {
    latest.current = search
    const found = await search
    if (latest.current === search) setFinds(found)
    return found
  }, [])

  useEffect(() => {
    const [ids, pending] = [uploads.current, uses.current]
    void show(discover('', {}))
    const drop = (): unknown => ids.length > 0 && call('session.dropUploads', { ids }).catch(() => {})
    return () => void Promise.allSettled(pending).then(drop)
  }, [show])

  function keepFor<T>(work: Promise<T>): Promise<T> {
    uses.current.push(work)
    return work
  }

  async function sendAll(files: File[], options: CallOptions): Promise<Finds> {
    const found: Finds = { from: 'upload', items: [], problems: [] }
    for (const file of files) {
      try {
        const { path } = await send(file, options, uploads.current)
        found.items.push(...(await call('session.discover', { path }, options)).items)
      } catch (error) {
        found.problems.push(`${file.name}: ${(error as ApiError).message}`)
        if (options.signal?.aborted) break
      }
    }
    return found
  }

  return {
    finds,
    lookIn: (path, options) => show(discover(path, options)),
    upload: (files, options) => show(keepFor(sendAll(files, options))),
    keepFor,
  }
}

async function discover(path: string, options: CallOptions): Promise<Finds> {
  const { items, problems } = await call('session.discover', { path: path || undefined }, options).catch(
    ({ message }: ApiError) => ({ items: [], problems: [message] }),
  )
  return { from: path ? { path } : 'usual', items, problems }
}

async function send(file: File, options: CallOptions, ids: string[]): Promise<UploadedTranscript> {
  const sendPiece = async (start: number, id?: string): Promise<UploadedTranscript> => {
    const piece = await toUpload(new File([file.slice(start, start + PIECE_BYTES)], file.name))
    return call('session.upload', { id, piece }, options)
  }
  const upload = await sendPiece(0)
  ids.push(upload.id)
  for (let start = PIECE_BYTES; start < file.size; start += PIECE_BYTES) await sendPiece(start, upload.id)
  return upload
}
