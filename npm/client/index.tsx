// The browser half's entry. A throw here would replace the whole app with an error page, so each part is contained.
import { TokenPrompt } from './access/TokenPrompt.tsx'
import { SceneChip } from './chip/SceneChip.tsx'
import { refresh } from './data/revision.ts'
import { followHostLanguage } from './host/language.ts'
import { mountInSlot } from './ui/mount.tsx'
import type { ClientContext } from './host/types.ts'
import { addMenu, finishCommands } from './menu/addMenu.ts'
import { ServerPrompt } from './menu/ServerPrompt.tsx'
import { ProjectPackPrompt } from './moving/ProjectPack.tsx'
import { addPage } from './panel/page.tsx'
import { Panel } from './panel/Panel.tsx'
import { strings } from './panel/strings.ts'
import { followTitles } from './host/titles.ts'
import { followSessionList } from './sessions/host-sessions.ts'
import './ui/base.css'
import { Toasts } from './ui/Toasts.tsx'

declare const TOOLROOM_STYLES: string

export const inject = ['slots', 'locale']

export function apply(ctx: ClientContext): void {
  for (const part of [
    addStyles,
    followHostLanguage,
    followChanges,
    followSessionList,
    followTitles,
    addSurfaces,
    addPage,
    addMenu,
    finishCommands,
  ]) {
    try {
      part(ctx)
    } catch (cause) {
      console.error('dsh-toolroom:', cause)
    }
  }
}

function addStyles(ctx: ClientContext): void {
  ctx.effect(() => {
    const style = Object.assign(document.createElement('style'), { textContent: TOOLROOM_STYLES })
    style.dataset.plugin = 'dsh-toolroom'
    document.head.append(style)
    return () => style.remove()
  })
}

/** Changes ride on a host event, since a connection of our own in every tab would use up the browser's six. */
function followChanges(ctx: ClientContext): void {
  ctx.inject(['remote'], (inner) => {
    inner.effect(() => inner.remote.$on('settings/document-updated', (from) => from === 'dsh-toolroom' && refresh()))
  })
  ctx.on('connection/reset', refresh)
  ctx.effect(() => {
    window.addEventListener('focus', refresh)
    return () => window.removeEventListener('focus', refresh)
  })
}

function addSurfaces(ctx: ClientContext): void {
  mountInSlot(ctx, 'settings.section', { id: 'toolroom', order: 16, label: () => strings.now('title') }, Panel)
  mountInSlot(ctx, 'conversation.input.left', { id: 'toolroom-scene', order: 50 }, SceneChip)
  mountInSlot(ctx, 'conversation.input.left', { id: 'toolroom-prompt', order: 51 }, ServerPrompt)
  mountInSlot(ctx, 'shell.overlay', { id: 'toolroom-toasts' }, Toasts)
  mountInSlot(ctx, 'shell.overlay', { id: 'toolroom-token' }, TokenPrompt)
  mountInSlot(ctx, 'shell.overlay', { id: 'toolroom-project' }, ProjectPackPrompt)
}
