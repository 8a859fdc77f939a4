import type { z } from "zod";
import type { SandboxPool } from "../../sandboxes/pool.ts";
import type { Model } from "../model/chat.ts";
import type { Connection } from "../model/connect.ts";
import type { Step } from "../model/scripted.ts";
import type { AgentInfo } from "./agent-info.ts";
import type { Cost } from "./cost.ts";
import type { Header, Outcome, Provision, Scored, Slot, Turn } from "./records.ts";
import type { Settings } from "./settings.ts";

/** One thing to ask. */
export type Item = {
  id: string;
  /** Covers what the model is shown. A stored attempt can be regraded for as long as this holds. */
  askedHash: string;
  /** Covers that, and all that grading uses. */
  hash: string;
  /** The item's place on each axis that the summary is broken down by. */
  groups: Record<string, string>;
};

/** An item that could not be loaded. `validate` reports it, and `run` refuses it. */
export type BrokenItem = { id: string; problem: string };

export type Context<Options = unknown> = {
  settings: Settings;
  options: Options;
  sandboxes: SandboxPool;
  signal: AbortSignal;
  /** The folder in which runs are stored. */
  out: string;
  log(line: string): void;
  /** From the environment or .env, for what must never be stored. */
  secret(name: string): string | undefined;
  /** Runs when the command ends, however it does. */
  defer(cleanUp: () => Promise<void>): void;
};

/** What was made ready while the model was busy with the item before. */
export type Prepared = { release(): void };

export type Attempting<Ready> = {
  /** Whatever is asked through it goes into the transcript. */
  model: Model;
  /** For what is no part of the transcript, such as calibration. Absent for a control. */
  connection?: Connection;
  repeat: number;
  ready: Ready;
  flag(name: string): void;
};

/** A scripted model whose score is known in advance. Silence is added to each instrument's own. */
export type Control = {
  /** Each item has one named "reference". */
  name: string;
  steps: Step[];
  /** How many times in a row it must hold. */
  times?: number;
  /** What is wrong with the item, if this is the grade. */
  problemWith(grade: Scored): string | undefined;
};

/** One graded item and repeat. */
export type Result = Slot & { groups: Item["groups"]; outcome: Outcome; flags: string[]; cost: Cost };

/** What an instrument adds to the summary. */
export type Figures = {
  /** The items that were scored would give a misleading score, so there is none. A note says why. */
  withholdsScore?: boolean;
  metrics?: Record<string, number | null>;
  /** Sentences for the headline. */
  notes?: string[];
  tables?: { title: string; heading: string[]; rows: string[][] }[];
};

/** What is particular to one measurement. The runner owns everything else. */
export interface Instrument<
  I extends Item = Item,
  Evidence = unknown,
  Options = unknown,
  Ready extends Prepared = Prepared,
> {
  name: string;
  purpose: string;
  /** Its own flags, each with a `describe`. */
  options: z.ZodObject & z.ZodType<Options>;
  /** What an attempt stores beside the transcript. */
  evidence: z.ZodType<Evidence>;
  /** The context window that it needs, in tokens. */
  window: number;
  needsTools?: boolean;
  /** Grading waits for every attempt, as a judge on the same GPU must. */
  gradesLast?: boolean;
  /** It measures time, so its attempts run one at a time whatever --concurrency says. */
  runsAlone?: boolean;
  /** It switches reasoning on and off itself, whatever --no-think says. */
  setsThinking?: boolean;
  /** It has metrics and no score. */
  isUnscored?: boolean;
  /** Its own default for --repeats. */
  repeats?: number;
  /** What the transcript keeps of a prompt that is long and can be generated again. */
  abridge?(content: string): string;
  /** An axis of `groups` whose members weigh the same in the score, however many items each has. */
  balancedBy?: string;
  /** The agent that drives the model. Its version covers its own prompts, tools and messages. */
  agent?: AgentInfo;
  /** All the fixed text that it shows a model, apart from the agent's. Runs record its hash. */
  prompts(context: Context<Options>): unknown;

  /** The bundled items, or those at `from`. */
  items(from: string | undefined, options: Options): Promise<(I | BrokenItem)[]>;
  /** Builds what these items need, and says what that was. */
  provision?(items: I[], context: Context<Options>): Promise<Provision>;
  prepare?(item: I, context: Context<Options>): Promise<Ready>;
  /** Throws ItemError or ItemSkipped if the model had no fair chance. */
  attempt(item: I, context: Context<Options> & Attempting<Ready>): Promise<Evidence>;
  /** From the item and the stored attempt alone. */
  grade(
    item: I,
    attempt: { evidence: Evidence; transcript: Turn[] },
    context: Context<Options>,
  ): Promise<Scored>;

  /** Pure, so that a stored run gives the same figures. */
  figures?(results: Result[], header: Header): Figures;

  controls(item: I): Control[];
  /** Ways to answer without thinking, each with its variants. `validate` shows what the best of each scores. */
  floors?(items: I[]): { name: string; variants: { stepsFor(item: I): Step[] }[] }[];
  /** What is wrong with the item, if this is the grade of a model that says nothing and scores 0. */
  problemWithSilence?(grade: Scored): string | undefined;
  /** Problems that no control would show. */
  inspect?(item: I): string[];
  /** The parts of the evidence that `bench show` prints. */
  exhibits?(evidence: Evidence): { title: string; text: string }[];
}
