import { z } from "zod";
import type { Outcome } from "../../src/run/records.ts";
import { pinSchema } from "./judge.ts";

const batterySchema = z.object({ file: z.string(), hash: z.string() });
const factsSchema = z.object({ judge: pinSchema, battery: batterySchema, folder: batterySchema.optional() });

/** Who gave a grade, and on which state of which battery. */
export type Facts = z.infer<typeof factsSchema>;

/** Undefined unless a judge gave this outcome. */
export function factsOf(outcome: Outcome): Facts | undefined {
  return outcome.status === "scored" ? factsSchema.safeParse(outcome.facts).data : undefined;
}
