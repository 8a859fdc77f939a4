import { registerSettingSecrets } from "../base/secrets.ts";
import { kebabCase } from "../base/text.ts";
import { parseInput } from "../base/user-files.ts";
import type { Instrument } from "./instrument.ts";
import { type Settings, settingsSchema } from "./settings.ts";

/** Later `layers` override earlier ones, and the constraints of `instrument` override all. Other keys are dropped. */
export function resolveSettings(
  instrument: Instrument,
  ...layers: (Partial<Settings> | undefined)[]
): Settings {
  return settingsSchema.parse({
    repeats: instrument.repeats,
    ...Object.assign({}, ...layers),
    ...(instrument.runsAlone && { concurrency: 1 }),
    ...(instrument.setsThinking && { noThink: false }),
  });
}

/** Parses the options of `instrument` from `given`, by camel-case name. `stored` holds parsed fallback values. */
export function resolveInstrumentOptions(
  instrument: Instrument,
  given: Record<string, unknown>,
  stored: Record<string, unknown> = {},
): Record<string, unknown> {
  const entries = Object.entries(instrument.options.shape).map(([name, schema]) => {
    if (given[name] === undefined && name in stored) return [name, stored[name]];
    return [name, parseInput(schema, given[name], `--${kebabCase(name)}`)];
  });
  const options = Object.fromEntries(entries);
  registerSettingSecrets(options);
  return options;
}
