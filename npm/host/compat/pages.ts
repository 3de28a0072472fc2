// The host has no way for a plugin to reach open pages, so these borrow events that it forwards to them.
import type { Context } from './types.ts'

/** Pages hear that a settings document has changed. Ours refresh, and the host's reload their settings. */
export function tellPages(ctx: Context, document: string, revision: number): void {
  ctx.emit('settings/document-updated', document, revision)
}

/** A page keeps each conversation's `/` menu until it hears that the conversation's preset was chosen. */
export function renewMenu(ctx: Context, session: string, preset: string): void {
  ctx.emit('agent-preset/selected', session, preset)
}
