import { appendFileSync, existsSync, readFileSync } from "node:fs";
import { z } from "zod";
import { parseJson } from "../base/text.ts";

const verdictSchema = z.object({
  id: z.string(),
  /** A hash of the inputs under which it was reached. */
  inputs: z.string(),
  /** Absent for a task that was kept. */
  dropped: z.string().optional(),
  detail: z.string().optional(),
  provisional: z.boolean().optional(),
});
export type Verdict = z.infer<typeof verdictSchema>;

export type Verdicts = {
  get(id: string): Verdict | undefined;
  all(): Verdict[];
  add(verdict: Verdict): void;
};

/** One line for each verdict, of which the last for an id counts. A line that a kill cut short is passed over. */
export function openVerdicts(file: string): Verdicts {
  const text = existsSync(file) ? readFileSync(file, "utf8") : "";
  const stored = text.split("\n").flatMap((line) => verdictSchema.safeParse(parseJson(line)).data ?? []);
  const verdicts = new Map(stored.map((verdict) => [verdict.id, verdict]));
  let isTorn = /[^\n]$/.test(text);
  return {
    get: (id) => verdicts.get(id),
    all: () => [...verdicts.values()],
    add(verdict) {
      appendFileSync(file, `${isTorn ? "\n" : ""}${JSON.stringify(verdict)}\n`, { flush: true });
      isTorn = false;
      verdicts.set(verdict.id, verdict);
    },
  };
}
