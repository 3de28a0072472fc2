import { type ComponentType, type ReactNode, useCallback, useState } from 'react'

/** Opens a dialog in place of the last. Its props stay as they are now, and it is given its `onClose`. */
export type OpenDialog = <Props extends { onClose(): void }>(
  Dialog: ComponentType<Props>,
  props: Omit<Props, 'onClose'>,
) => void

/** The dialog to draw, if one is open, and the way to open one. */
export function useDialog(): [ReactNode, OpenDialog] {
  const [shown, setShown] = useState<ReactNode>()
  const open = useCallback(<Props,>(Dialog: ComponentType<Props>, props: Omit<Props, 'onClose'>) => {
    // Work goes on after Escape. When it ends, it must not close a dialog that has been opened since.
    const onClose = (): void => setShown((current) => (current === dialog ? undefined : current))
    const dialog: ReactNode = <Dialog {...({ ...props, onClose } as unknown as Props & object)} />
    setShown(dialog)
  }, [])
  return [shown, open]
}
