import { type CallOptions, withContext } from "./context.ts";
import type { Instrument, Item } from "./instrument.ts";
import { resolveInstrumentOptions } from "./resolve-options.ts";
import { isBroken, selectItems } from "./select.ts";
import { pickSettings, settingsSchema } from "./settings.ts";
import { measureFloors, type Verdict, validateItems } from "./validate.ts";

export type ValidateOptions = CallOptions & { instrument: Instrument; onVerdict?(verdict: Verdict): void };

/** What `--json` prints. `valid` is true if no item is invalid and at least one was checked. */
export type ValidationSummary = { valid: boolean; items: Verdict[]; floors?: Record<string, number> };

/** Runs the controls of each selected item. It needs no model. */
export async function validate(call: ValidateOptions): Promise<ValidationSummary> {
  const { instrument, sandbox, registry, toolFormat, onVerdict = () => {} } = call;
  // The other model settings are left at their defaults, so that a user's limits cannot fail a control.
  const selection = pickSettings(call, ({ scope }) => scope === "selection");
  const settings = settingsSchema.parse({ ...selection, sandbox, registry, toolFormat });
  const options = resolveInstrumentOptions(instrument, call);
  const items = selectItems(await instrument.items(settings.from, options), settings);

  return withContext(call, { settings, options }, async (context) => {
    const verdicts = await validateItems(instrument, items, context, onVerdict);
    const loadedItems = items.filter((item): item is Item => !isBroken(item));
    const floors = instrument.floors && (await measureFloors(instrument, loadedItems, context));
    const checked = verdicts.filter(({ valid }) => valid !== null);
    return { valid: checked.length > 0 && checked.every(({ valid }) => valid), items: verdicts, floors };
  });
}
