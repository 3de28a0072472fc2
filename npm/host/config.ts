// The `config` of the plugin's patch row.

export interface PluginConfig {
  maxRequestBytes: number
}

const DEFAULTS: PluginConfig = { maxRequestBytes: 88 * 1024 * 1024 }

/** A Standard Schema that never rejects, because an invalid config stops older hosts from booting. */
export const Config = {
  '~standard': {
    version: 1,
    vendor: 'dsh-toolroom',
    validate(given: unknown): { value: PluginConfig } {
      const usable = Object.entries(given ?? {}).filter(
        ([key, value]) => typeof value === typeof DEFAULTS[key as keyof PluginConfig],
      )
      return { value: { ...DEFAULTS, ...Object.fromEntries(usable) } }
    },
  },
}
