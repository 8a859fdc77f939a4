import { z } from "zod";
import type { Instrument, Item } from "../run/instrument.ts";
import type { Settings } from "../run/settings.ts";

/** Only what was set, so that an instrument's own defaults still apply. It is checked when a run's settings are made. */
export const givenSchema = z.custom<Partial<Settings>>((value) => value instanceof Object);

/** A shell command that serves a model until it is stopped. It may hold a key, so it is never stored. */
export type StartCommand = { command: string; cwd: string };

/** A model, and the way to its server. */
export type Host = {
  endpoint: string;
  model?: string;
  apiKey?: string;
  apiKeySource?: string;
  isProbed?: true;
  start?: StartCommand;
};

export const contenderSchema = z.object({
  name: z.string(),
  settings: givenSchema,
  /** For a backfill: the suites that it lacks, and the `hashSetup` of its other runs. */
  only: z.array(z.string()).optional(),
  setup: z.string().optional(),
});
export type Contender = z.infer<typeof contenderSchema> & {
  start?: StartCommand;
  /** The name of the variable that holds its API key. */
  keyVariable?: string;
};

export const suiteSchema = z.object({
  name: z.string(),
  instrument: z.string(),
  settings: givenSchema,
  options: z.record(z.string(), z.unknown()),
});
export type SuiteChoice = z.infer<typeof suiteSchema>;

/** An instrument with its items, the same for every contender. */
export type Suite = Omit<SuiteChoice, "instrument"> & { instrument: Instrument; items: Item[] };

/** The model that a suite names to grade its answers. */
export function getJudgeModel({ instrument, options }: Suite): string | undefined {
  return instrument.gradesLast && typeof options.judgeModel === "string" ? options.judgeModel : undefined;
}

export type SweepLimits = {
  budgetSeconds?: number;
  vramBytes?: number;
  /** Nobody is dropped for being behind. */
  keepsAll: boolean;
};
