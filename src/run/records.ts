import { z } from "zod";
import { BACKEND_NAMES } from "../../sandboxes/backends.ts";
import { installedRuntimeSchema } from "../../sandboxes/runtimes/runtime.ts";
import { replySchema } from "../model/chat.ts";
import { deploymentSchema } from "../model/deployment.ts";
import { agentInfoSchema } from "./agent-info.ts";
import { barSchema } from "./bar.ts";
import { settingsSchema } from "./settings.ts";

/** Raise this, and add a migration and a fixture, for any change that would keep an older run from opening whole. */
export const FORMAT_VERSION = 1;

const provisionSchema = z.object({
  sandbox: z
    .object({ name: z.enum(BACKEND_NAMES), version: z.string(), caps: z.array(z.string()) })
    .optional(),
  toolchains: z
    .record(
      z.string(),
      z.object({ id: z.string(), version: z.string(), runtimes: z.array(installedRuntimeSchema).optional() }),
    )
    .default({}),
});
export type Provision = z.infer<typeof provisionSchema>;

const benchSchema = z.object({
  version: z.string(),
  commit: z.string().optional(),
  dirty: z.boolean().optional(),
});

/** The `hardware` of a server on another machine, unless --hardware names it. */
export const UNKNOWN_HARDWARE = "unknown";

/** run.json */
export const headerSchema = z.object({
  format: z.literal(FORMAT_VERSION),
  instrument: z.string(),
  startedAt: z.string(),
  label: z.string(),
  bench: benchSchema,
  settings: settingsSchema,
  options: z.record(z.string(), z.unknown()),
  promptsHash: z.string(),
  /** The same without the words that a tool format adds, so that formats can be ranked side by side. */
  instrumentPromptsHash: z.string().optional(),
  /** Absent if the instrument uses no agent. */
  agent: agentInfoSchema.optional(),
  deployment: deploymentSchema,
  /** The model server's, as far as it is known. */
  hardware: z.string(),
  ...provisionSchema.shape,
  /** The loaded model's size, and how much of it was in VRAM, where the server tells. */
  memory: z.object({ bytes: z.number(), vramBytes: z.number() }).optional(),
  /** Registered before the first request. */
  bar: barSchema.optional(),
  /** Why a sweep left this run unfinished. It holds only for as long as items are left to run. */
  stoppedFor: z.enum(["behind", "budget"]).optional(),
  /** What made the grades that date from `at` on. `from` is the items' path, where it is not the run's own. */
  regrades: z
    .array(provisionSchema.extend({ at: z.string(), bench: benchSchema, from: z.string().optional() }))
    .optional(),
  items: z.array(
    z.object({
      id: z.string(),
      askedHash: z.string(),
      hash: z.string(),
      groups: z.record(z.string(), z.string()),
    }),
  ),
});
export type Header = z.infer<typeof headerSchema>;

const turnSchema = z.discriminatedUnion("role", [
  z.object({ role: z.enum(["system", "user"]), content: z.string() }),
  z.object({ role: z.literal("tool"), callId: z.string(), content: z.string() }),
  replySchema.extend({ role: z.literal("assistant") }),
]);
export type Turn = z.infer<typeof turnSchema>;

const checkSchema = z.object({
  name: z.string(),
  passed: z.boolean(),
  detail: z.string().optional(),
  output: z.string().optional(),
});
export type Check = z.infer<typeof checkSchema>;

const scoredSchema = z.object({
  status: z.literal("scored"),
  score: z.number().min(0).max(1),
  cause: z.string().optional(),
  detail: z.string().optional(),
  checks: z.array(checkSchema),
  flags: z.array(z.string()),
  /** Small data of the instrument's own, for its figures. */
  facts: z.record(z.string(), z.unknown()).optional(),
});
export type Scored = z.infer<typeof scoredSchema>;

/** It has no score to average by mistake. */
const unscoredSchema = z.object({
  status: z.enum(["error", "skipped"]),
  cause: z.string(),
  detail: z.string(),
});
export type Unscored = z.infer<typeof unscoredSchema>;

export type Outcome = Scored | Unscored;

/** A line of attempts.jsonl. The last one for an item and repeat counts. */
export const attemptSchema = z.object({
  attempt: z.string(),
  id: z.string(),
  repeat: z.number(),
  startedAt: z.string(),
  seconds: z.number(),
  concurrency: z.number(),
  /** Where it ran. Absent for a control, and in the runs of early releases. */
  endpoint: z.string().optional(),
  flags: z.array(z.string()),
  transcript: z.array(turnSchema),
  /** The task itself holds a configured key, so `transcript` may repeat it. */
  hasTaskSecret: z.literal(true).optional(),
  /** An attempt has either a fault or evidence. */
  fault: unscoredSchema.optional(),
  evidence: z.unknown().optional(),
});
export type Attempt = z.infer<typeof attemptSchema>;

/** A line of grades.jsonl. The last one for an attempt counts. */
export const gradeSchema = z.object({
  attempt: z.string(),
  id: z.string(),
  repeat: z.number(),
  gradedAt: z.string(),
  itemHash: z.string(),
  outcome: z.discriminatedUnion("status", [scoredSchema, unscoredSchema]),
});
export type Grade = z.infer<typeof gradeSchema>;

export type Slot = { id: string; repeat: number };

/** Every item once before any is repeated, so that a run cut short is still balanced. */
export function slotsOf(items: { id: string }[], repeats: number): Slot[] {
  return Array.from({ length: repeats }, (_, repeat) => items.map(({ id }) => ({ id, repeat }))).flat();
}

export function slotKey({ id, repeat }: Slot): string {
  return `${repeat}:${id}`;
}
