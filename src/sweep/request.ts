import { resolve } from "node:path";
import type { z } from "zod";
import { INSTRUMENT_NAMES, loadInstrument } from "../../instruments/registry.ts";
import { UsageError } from "../base/errors.ts";
import { displayPath } from "../base/paths.ts";
import { assertNoPlaceholder } from "../base/secrets.ts";
import { kebabCase } from "../base/text.ts";
import type { CallOptions } from "../run/context.ts";
import { pickSettings } from "../run/settings.ts";
import { resolvePathValue } from "./contenders-file.ts";
import { findSweep, listSweeps, readSweep, type SweepRecord } from "./record.ts";

type Flags = SweepRecord["flags"];

/** The flags of `sweep` in camel case, including the instruments' own. Lists are comma-separated. */
export type SweepOptions = CallOptions & {
  models?: string;
  /** The path of a contenders file. */
  contenders?: string;
  instruments?: string;
  budget?: string;
  vram?: string;
  keepAll?: boolean;
  backfill?: boolean;
  /** The name or directory of the sweep to continue, or true for the latest that matches. */
  resume?: string | boolean;
  /** Returns the key that a contender's `api_key_env` names. Defaults to `getSecret`. */
  getNamedSecret?(name: string): string | undefined;
};

/** `--resume` without a name looks for a sweep with the same values of these. */
const IDENTIFYING_FLAGS = ["models", "contenders", "backfill"];
export const SWEEP_OPTIONS = [...IDENTIFYING_FLAGS, "instruments", "budget", "vram", "keepAll"];

/** Converts `call` to the `flags` of sweep.json. Paths become absolute, so that a sweep resumes from any directory. */
async function toStoredFlags(call: Record<string, unknown>): Promise<Flags> {
  const instruments = await Promise.all(INSTRUMENT_NAMES.map(loadInstrument));
  const schemas = new Map(instruments.flatMap(({ options }) => Object.entries<z.ZodType>(options.shape)));
  const entries = [...SWEEP_OPTIONS, ...schemas.keys()].flatMap((name) => {
    if (call[name] === undefined) return [];
    const text = String(call[name]);
    if (name === "contenders") return [[name, resolve(text)]];
    const schema = schemas.get(name);
    return [[kebabCase(name), schema ? resolvePathValue(schema, text, ".") : text]];
  });
  return Object.fromEntries(entries);
}

function findSweepToResume(out: string, name: string, flags: Flags): string {
  const hasMatchingFlags = (directory: string) =>
    IDENTIFYING_FLAGS.every((flag) => !(flag in flags) || readSweep(directory).flags[flag] === flags[flag]);
  const directory = name ? findSweep(out, name) : listSweeps(out).find(hasMatchingFlags);
  if (directory) return directory;
  const which = name
    ? ` "${name}"`
    : IDENTIFYING_FLAGS.some((flag) => flag in flags)
      ? " of these contenders"
      : "";
  throw new UsageError(
    `There is no sweep${which} in ${displayPath(resolve(out))} to resume. Give its folder or --out, or leave out --resume.`,
  );
}

/** The sweep's record, and its directory if it is resumed. The values in `call` override the stored ones. */
export async function resolveRequest(
  call: SweepOptions,
  out: string,
): Promise<{ directory?: string; record: SweepRecord }> {
  const flags = await toStoredFlags(call);
  // MODEL may be in .env for single runs.
  const given = pickSettings(call, (_, name) => name !== "model");
  const { resume } = call;
  if (!resume) return { record: { format: 1, startedAt: new Date().toISOString(), given, flags, runs: [] } };
  const directory = findSweepToResume(out, resume === true ? "" : resume, flags);
  const stored = readSweep(directory);
  const record = { ...stored, given: { ...stored.given, ...given }, flags: { ...stored.flags, ...flags } };
  const { endpoint, extraBody } = record.given;
  assertNoPlaceholder({ endpoint, extraBody, ...record.flags });
  return { directory, record };
}
