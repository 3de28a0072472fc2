// The browser never keeps the token. It keeps a pass, which all its tabs share and which lapses when DSH restarts.
import { createStore } from './store.ts'

const KEY = 'dsh-toolroom.pass'
/** For a browser that has storage turned off. */
let inMemory = ''

export function currentPass(): string {
  try {
    return localStorage.getItem(KEY) ?? inMemory
  } catch {
    return inMemory
  }
}

export function keepPass(pass: string): void {
  inMemory = pass
  try {
    localStorage.setItem(KEY, pass)
  } catch {
    // It then lasts until the page is loaded again.
  }
}

/** The calls that wait for the user to enter the token. `TokenPrompt` is open while there are any. */
export const waitingForToken = createStore<((isSignedIn: boolean) => void)[]>([])

/** Resolves to whether the user gave the right token. */
export function askForToken(): Promise<boolean> {
  return new Promise((settle) => waitingForToken.set([...waitingForToken.get(), settle]))
}
