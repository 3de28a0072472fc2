import type { ReactNode } from 'react'

/** Our own drawings, as the host's icon names change between versions. */
const PATHS = {
  clock: 'M8 2.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11zM8 5v3l2 1.5',
  edit: 'M3 13l.5-3L11 2.5 13.5 5 6 12.5zM9.5 4 12 6.5',
  eye: 'M1.5 8S4 3.5 8 3.5 14.5 8 14.5 8 12 12.5 8 12.5 1.5 8 1.5 8zM8 6.25a1.75 1.75 0 1 0 0 3.5 1.75 1.75 0 0 0 0-3.5z',
  folder: 'M2 4h4l1.5 1.5H14V13H2z',
  half: 'M8 3a5 5 0 1 0 0 10A5 5 0 0 0 8 3zM8 3v10M6.7 3.5v9M5.4 4v8M4.1 5.5v5',
  off: 'M8 3a5 5 0 1 0 0 10A5 5 0 0 0 8 3z',
  on: 'M8 3a5 5 0 1 0 0 10A5 5 0 0 0 8 3zM5.75 8.25 7.4 9.8l2.85-3.3',
  info: 'M8 2.5a5.5 5.5 0 1 0 0 11 5.5 5.5 0 0 0 0-11zM8 7.5V11M8 5.25v.01',
  left: 'M10 4 6 8l4 4',
  link: 'M9 3h4v4M13 3 7.5 8.5M11.5 9.5V13H3V4.5h3.5',
  pin: 'M6 2.5h4M6.5 2.5V7L4 9.5h8L9.5 7V2.5M8 9.5V14',
  refresh: 'M13 8a5 5 0 1 1-1.5-3.6M12 2v2.75H9.25',
  tools: 'M2 5.5h12V13H2zM5.5 5.5V3h5v2.5M2 9h12M6 8v2M10 8v2',
  undo: 'M5.5 3.5 3 6l2.5 2.5M3 6h6.5a3.25 3.25 0 0 1 0 6.5H6',
  unlock: 'M4 7.5h8V13H4zM5.5 7.5V5a2.5 2.5 0 0 1 4.9-.7',
  up: 'M4 10l4-4 4 4',
  upload: 'M8 10.5V3M5 5.5l3-3 3 3M3 13h10',
  check: 'M3 8.5 6.5 12 13 4.5',
  close: 'M4 4l8 8M12 4l-8 8',
  down: 'M4 6l4 4 4-4',
  lock: 'M4 7.5h8V13H4zM5.5 7.5V5.5a2.5 2.5 0 0 1 5 0v2',
  more: 'M3 7.5a.5.5 0 1 0 .01 0M8 7.5a.5.5 0 1 0 .01 0M13 7.5a.5.5 0 1 0 .01 0',
  plus: 'M8 3v10M3 8h10',
  right: 'M6 4l4 4-4 4',
  scene: 'M8 2 2 5.25 8 8.5l6-3.25zM2 8.25l6 3.25 6-3.25M2 11l6 3.25L14 11',
}

export type IconName = keyof typeof PATHS

export function Icon({ name, size = 16 }: { name: IconName; size?: number }): ReactNode {
  return (
    <svg className="tr-icon" width={size} height={size} viewBox="0 0 16 16" aria-hidden="true">
      <path d={PATHS[name]} />
    </svg>
  )
}
