import { randomUUID } from "node:crypto";
import { createEmptyReply, type Reply } from "../../src/model/chat.ts";
import { createRunFolder } from "../../src/run/folders.ts";
import { type Attempt, FORMAT_VERSION, type Header, type Outcome, type Turn } from "../../src/run/records.ts";
import { type Settings, settingsSchema } from "../../src/run/settings.ts";
import { StoredRun } from "../../src/run/store.ts";

/** A score, another outcome, or null for a repeat that was not run. */
export type Given = number | Partial<Outcome> | null;

export type RunPlan = Partial<Omit<Header, "settings" | "items">> & {
  settings?: Partial<Settings>;
  window?: number;
  seconds?: number;
  groupsOf?(index: number): Record<string, string>;
  hashOf?(index: number): string;
  /** The transcript, the evidence or the time of an item's attempts. */
  attemptOf?(index: number): Partial<Attempt>;
};

function outcomeOf(given: NonNullable<Given>): Outcome {
  const own = typeof given === "number" ? { score: given } : given;
  const isScored = (own.status ?? "scored") === "scored";
  return { ...(isScored ? { status: "scored", checks: [], flags: [] } : { detail: "" }), ...own } as Outcome;
}

export const replyOf = (parts: Partial<Reply>): Turn => ({
  role: "assistant",
  ...createEmptyReply("stop"),
  ...parts,
});

let made = 0;

/** Stores a run with these results, one entry for each item or a list of its repeats, and gives its folder. */
export function storeRun(
  out: string,
  label: string,
  results: (Given | Given[])[],
  plan: RunPlan = {},
): string {
  const {
    settings,
    window,
    seconds = 10,
    groupsOf = () => ({}),
    hashOf = () => "hash",
    attemptOf,
    ...header
  } = plan;
  const repeats = results.map((result) => [result].flat());
  const startedAt = new Date(Date.UTC(2027, 0, 1, 0, made++)).toISOString();
  const folder = createRunFolder(out, {
    format: FORMAT_VERSION,
    instrument: "agentic-fix",
    startedAt,
    label,
    bench: { version: "0" },
    settings: settingsSchema.parse({ repeats: repeats[0]?.length, ...settings }),
    options: {},
    promptsHash: "prompts",
    deployment: { server: "unknown", model: label, identity: {}, request: {}, window },
    hardware: "a box",
    toolchains: {},
    items: results.map((_, index) => ({
      id: `item-${index}`,
      askedHash: "asked",
      hash: hashOf(index),
      groups: groupsOf(index),
    })),
    ...header,
  });
  const run = new StoredRun(folder, "write");
  for (const [index, each] of repeats.entries()) {
    for (const [repeat, given] of each.entries()) {
      if (given === null) continue;
      const slot = { attempt: randomUUID(), id: `item-${index}`, repeat };
      run.addAttempt({
        ...slot,
        startedAt,
        seconds,
        concurrency: settings?.concurrency ?? 1,
        flags: [],
        transcript: [],
        ...attemptOf?.(index),
      });
      run.addGrade({ ...slot, gradedAt: startedAt, itemHash: hashOf(index), outcome: outcomeOf(given) });
    }
  }
  run.close();
  return folder;
}

/** So many of each result, in order. */
export function spread(...counts: [number, Given | Given[]][]): (Given | Given[])[] {
  return counts.flatMap(([count, result]) => Array.from({ length: count }, () => result));
}
