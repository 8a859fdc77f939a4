export type Settings = {
  retries: number;
  timeoutMs: number;
  followRedirects: boolean;
  userAgent: string;
};

/** Settings come from flags and from JSON files, so one that is not set may be absent, undefined or null. */
export type Overrides = { [Name in keyof Settings]?: Settings[Name] | null };

const DEFAULTS: Settings = {
  retries: 3,
  timeoutMs: 30_000,
  followRedirects: true,
  userAgent: "fetcher/1.0",
};

/** Each setting comes from the last layer that sets it, or else from the defaults. */
export function resolveSettings(...layers: Overrides[]): Settings {
  let settings = { ...DEFAULTS };
  for (const layer of layers) {
    settings = {
      retries: layer.retries ?? settings.retries,
      timeoutMs: layer.timeoutMs ?? settings.timeoutMs,
      followRedirects: layer.followRedirects ?? settings.followRedirects,
      userAgent: layer.userAgent ?? settings.userAgent,
    };
  }
  return settings;
}
