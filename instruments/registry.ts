import { UsageError } from "../src/base/errors.ts";
import { importInTurn } from "../src/base/import-in-turn.ts";
import { didYouMean } from "../src/base/suggest.ts";
import type { Instrument } from "../src/run/instrument.ts";

/** Loaded on request, so that a command pays for no instrument but its own. */
const INSTRUMENTS: Record<string, () => Promise<Instrument>> = {
  "agentic-fix": async () => (await import("./agentic-fix.ts")).agenticFix,
  "agentic-build": async () => (await import("./agentic-build.ts")).agenticBuild,
  "agentic-multitask": async () => (await import("./agentic-multitask.ts")).agenticMultitask,
  "coding-suite": async () => (await import("./coding-suite/index.ts")).codingSuite,
  router: async () => (await import("./router/index.ts")).router,
  "intent-router": async () => (await import("./intent-router/index.ts")).intentRouter,
  fitness: async () => (await import("./fitness/index.ts")).fitness,
  battery: async () => (await import("./battery/index.ts")).battery,
  needle: async () => (await import("./needle/index.ts")).needle,
  "loop-battery": async () => (await import("./loop-battery/index.ts")).loopBattery,
  "no-think": async () => (await import("./no-think/index.ts")).noThink,
  speed: async () => (await import("./speed/index.ts")).speed,
};

export const INSTRUMENT_NAMES = Object.keys(INSTRUMENTS);

export async function loadInstrument(name: string): Promise<Instrument> {
  const load = Object.hasOwn(INSTRUMENTS, name) ? INSTRUMENTS[name] : undefined;
  if (!load)
    throw new UsageError(
      `There is no instrument "${name}".${didYouMean(name, INSTRUMENT_NAMES)} The instruments are ${INSTRUMENT_NAMES.join(", ")}.`,
    );
  return importInTurn(load);
}
