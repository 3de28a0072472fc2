// After a jump from the search box, the row that was sought shows itself and takes the focus.

const VALID_MS = 3000
let sought: { title: string; within?: string; until: number } | undefined

/** Whether the folded section of that title holds the row that is sought. */
export function holdsSought(section: unknown): boolean {
  return !!sought && Date.now() < sought.until && sought.within === section
}

export function spotlight(title: string, within?: string): void {
  sought = { title, within, until: Date.now() + VALID_MS }
}

/** The `ref` of every row. */
export function answerSpotlight(row: HTMLElement | null): void {
  if (!row || !sought || Date.now() > sought.until || row.querySelector('strong')?.textContent !== sought.title) return
  sought = undefined
  row.dataset.sought = ''
  row.tabIndex = -1
  // The search box is still being emptied, and would take the focus back.
  requestAnimationFrame(() => row.focus())
}
