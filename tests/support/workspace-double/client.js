globalThis.__ModuleLoader__.load({
  id: 'workspace-double',
  factory: () => ({
    inject: ['sessions'],
    apply(ctx) {
      const listeners = new Set()
      let snapshot = {
        items: [],
        archivedSessionIds: [],
        pinnedSessionIds: [],
        state: 'idle',
        phase: 'pending',
        error: null,
      }
      async function load() {
        const items = await fetch('workspace-double').then(
          (response) => response.json(),
          () => snapshot.items,
        )
        if (JSON.stringify(items) === JSON.stringify(snapshot.items)) return
        snapshot = { ...snapshot, items, phase: 'ready' }
        for (const listener of listeners) listener()
      }
      const subscribe = (listener) => {
        listeners.add(listener)
        return () => listeners.delete(listener)
      }
      ctx.provide('workspaces', { list: { getSnapshot: () => snapshot, subscribe } })
      ctx.effect(() => ctx.sessions.list.subscribe(load))
      void load()
    },
  }),
})
