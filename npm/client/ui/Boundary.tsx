import { Component, type ReactNode } from 'react'
import { Button } from './controls.tsx'
import { Notice } from './layout.tsx'
import { common } from './strings.ts'

/** Keeps a render error inside the part that threw it. The host's own boundary would blank the slot for good. */
export class Boundary extends Component<{ children: ReactNode }, { cause?: string }> {
  override state: { cause?: string } = {}

  static getDerivedStateFromError(error: unknown): { cause: string } {
    return { cause: String(error) }
  }

  override render(): ReactNode {
    const { cause } = this.state
    if (cause === undefined) return this.props.children
    return (
      <div className="tr-root">
        <Notice tone="error">
          {common.now('crashed', { cause })}{' '}
          <Button onClick={() => this.setState({ cause: undefined })}>{common.now('retry')}</Button>
        </Notice>
      </div>
    )
  }
}
