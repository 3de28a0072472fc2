// Generated from the operation table by `npm run build`. Do not edit.
import type { Kind } from '../../../index.d.ts'

export const CAN_BE_ON_DEMAND: readonly Kind[] = ['mcp', 'mcp-tool', 'skill', 'skill-source', 'memory', 'persona']
export const HAS_USES: readonly Kind[] = ['mcp', 'mcp-tool', 'skill', 'persona', 'model-tool']
