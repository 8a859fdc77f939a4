import { z } from "zod";
import { areLettersOf, letterField, optionsField, textField, wordField } from "../../src/answer/fields.ts";
import { NONE } from "../../src/answer/read.ts";
import { isCloud, type Roster, workerNames } from "./roster.ts";

/** What an item file may hold, given the roster that its keys refer to. */
export function recordSchema(roster: Roster) {
  const oneOf = (names: string[]) =>
    wordField.refine((name) => names.includes(name), {
      error: ({ input }) => `"${input}" is not on the roster. Use one of ${names.join(", ")}`,
    });
  const common = { id: textField, prompt: textField, why: z.string().optional() };
  const isPrivate = z.boolean().default(false);
  const keepsPrivacy = (each: { worker: string; private: boolean }) =>
    !(each.private && isCloud(roster, each.worker));
  const leak = { error: "the key sends private data to a cloud worker. Name a local one" };

  const route = z
    .strictObject({
      ...common,
      kind: z.literal("route"),
      worker: oneOf([...workerNames(roster), NONE]),
      private: isPrivate,
    })
    .refine(keepsPrivacy, leak);

  const assignment = z
    .strictObject({ step: letterField, worker: oneOf(workerNames(roster)), private: isPrivate })
    .refine(keepsPrivacy, leak);
  const orch = z
    .strictObject({ ...common, kind: z.literal("orch"), steps: optionsField, plan: z.array(assignment) })
    .refine(
      ({ steps, plan }) =>
        plan.length === steps.length &&
        areLettersOf(
          plan.map(({ step }) => step),
          steps,
        ),
      {
        path: ["plan"],
        error: "must name each step once, by its letter: A for the first of steps, and so on",
      },
    );

  return z
    .looseObject({ kind: wordField })
    .pipe(z.discriminatedUnion("kind", [route, orch], { error: "must be route or orch" }));
}

export type RouterRecord = z.infer<ReturnType<typeof recordSchema>>;
export type Route = Extract<RouterRecord, { kind: "route" }>;
export type Orch = Extract<RouterRecord, { kind: "orch" }>;
