import type { CatalogItem, ItemKind, LayerRef } from '../../../index.d.ts'
import { type ApiError, call } from '../data/api.ts'
import { refresh } from '../data/revision.ts'
import { showReceipt } from '../data/useAction.ts'
import { toast } from '../data/toast.ts'

export interface ListedItem extends CatalogItem {
  /** Why the last pick of it failed. */
  failure?: string
}

/** Picks are written one after another, so that two quick ones arrive in order. */
let writes: Promise<unknown> = Promise.resolve()

/** The rows of one domain. A pick changes them at once, since the host cannot wait for the write. */
export class Listing {
  items: ListedItem[] = []
  total = 0
  /** Why the rows could not be read. */
  problem: string | undefined
  readonly #args: { layer: LayerRef; kind: ItemKind; query: string }
  readonly #onChange: () => void
  #failed: { id: string; why: string } | undefined
  #unwritten = 0
  #loads = 0

  constructor(args: { layer: LayerRef; kind: ItemKind; query: string }, onChange: () => void) {
    this.#args = args
    this.#onChange = onChange
  }

  async load(): Promise<void> {
    await writes
    const load = ++this.#loads
    const page = await call('menu.list', this.#args, { from: 'menu' }).catch((error: ApiError) => error)
    if (load !== this.#loads || this.#unwritten > 0) return
    this.problem = page instanceof Error ? page.message : undefined
    if (page instanceof Error) return
    this.total = page.total
    this.items = page.items.map((item) =>
      item.id === this.#failed?.id ? { ...item, failure: this.#failed.why } : item,
    )
  }

  /** Reads the rows again, and says so if they differ. */
  async reload(): Promise<void> {
    const before = JSON.stringify(this.items)
    await this.load()
    if (JSON.stringify(this.items) !== before) this.#onChange()
  }

  toggle(index: number): void {
    const picked = this.items[index]
    if (!picked) return
    const { kind, id } = picked
    const [before, on] = [this.items, picked.state === 'off']
    const isChoice = kind === 'scene' || kind === 'preset'
    this.#failed = undefined
    this.items = before.map((item) => ({
      ...item,
      failure: undefined,
      state: item === picked ? (on ? 'on' : 'off') : isChoice ? 'off' : item.state,
    }))
    this.#unwritten++
    writes = writes
      .then(() => call('menu.pick', { layer: this.#args.layer, kind, id, on }, { from: 'menu' }))
      .then(
        ({ summary }) => void showReceipt(summary, 'menu'),
        ({ message }: ApiError) => {
          this.#failed = { id, why: message }
          this.items = before.map((item) => (item === picked ? { ...item, failure: message } : item))
          toast({ text: message, isError: true })
          this.#onChange()
        },
      )
      .finally(() => {
        this.#unwritten--
        refresh()
      })
  }
}
