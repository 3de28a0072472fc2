// After a jump from the search box, the row that was sought shows itself and takes the focus.

const VALID_MS = 3000
let sought: { title: string; until: number } | undefined

export function spotlight(title: string): void {
  sought = { title, until: Date.now() + VALID_MS }
}

/** The `ref` of every row. */
export function answerSpotlight(row: HTMLElement | null): void {
  if (!row || !sought || Date.now() > sought.until || row.querySelector('strong')?.textContent !== sought.title) return
  sought = undefined
  row.dataset.sought = ''
  row.tabIndex = -1
  row.focus()
}
