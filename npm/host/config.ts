// The `config` of the plugin's patch row.

export interface PluginConfig {
  /** The master switch. Off, Toolroom opens none of its data and touches no conversation. */
  enabled: boolean
  /** The access token, or nothing. */
  token: string
  maxRequestBytes: number
  /** The keys that were given but cannot be used. The panel names them. */
  ignoredKeys: string[]
}

/** A Standard Schema that never rejects, because an invalid config stops older hosts from booting. */
export const Config = {
  '~standard': {
    version: 1,
    vendor: 'dsh-toolroom',
    validate(given: unknown): { value: PluginConfig } {
      const value: PluginConfig = { enabled: true, token: '', maxRequestBytes: 88 * 1024 * 1024, ignoredKeys: [] }
      if (typeof given !== 'object' && given !== undefined) return { value: { ...value, ignoredKeys: ['config'] } }
      for (const [key, item] of Object.entries(given ?? {})) {
        if (item === null || item === undefined) continue
        // YAML reads a token of digits as a number, and `no` or `off` as text.
        const text = typeof item === 'object' ? '' : String(item).trim()
        if (key === 'token' && typeof item !== 'object') value.token = text
        else if (key === 'enabled' && /^(true|yes|on)$/i.test(text)) value.enabled = true
        else if (key === 'enabled' && /^(false|no|off)$/i.test(text)) value.enabled = false
        else if (key === 'maxRequestBytes' && Number(text) > 0) value.maxRequestBytes = Number(text)
        else value.ignoredKeys.push(key)
      }
      return { value }
    },
  },
}
