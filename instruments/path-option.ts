import { resolve } from "node:path";
import { z } from "zod";

/** A flag that names a file. It is stored absolute, so that a run resumes from any folder. */
export function pathOption(description: string) {
  return z
    .string()
    .min(1, { error: "must name a file" })
    .transform((path) => resolve(path))
    .optional()
    .describe(description);
}
