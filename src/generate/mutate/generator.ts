import { resolve } from "node:path";
import { z } from "zod";
import { hashTree } from "../../base/tree.ts";
import { parseInput } from "../../base/user-files.ts";
import type { Overrides } from "../project/language.ts";
import { parseOverrides } from "../project/overrides.ts";
import type { Generator } from "../run-generator.ts";
import { mutantCandidates } from "./candidates.ts";
import { DEFAULT_MUTANTS, LANGUAGES } from "./defaults.ts";
import { openSubject } from "./subject.ts";

const languageSchema = z
  .string()
  .toLowerCase()
  .transform((name) => (name === "javascript" ? "typescript" : name))
  .pipe(z.enum(LANGUAGES, { error: `must be one of: ${LANGUAGES.join(", ")}` }))
  .optional();

export function createMutantGenerator(
  options: Overrides & { directory: string; language?: string },
): Generator {
  const choice = {
    folder: resolve(options.directory),
    language: parseInput(languageSchema, options.language, "--language", " "),
    overrides: parseOverrides(options),
  };
  return {
    source: choice.folder,
    defaultLimit: DEFAULT_MUTANTS,
    emptyAdvice:
      "A bug is kept if it builds and a test fails for it. Bugs go in functions outside tests and generated code. " +
      "Try a project whose tests reach more of its code.",
    async start(out, context) {
      const subject = await openSubject(choice, out, context.log);
      return {
        inputs: [hashTree(subject.files), subject.toolchain.hash],
        candidates: mutantCandidates(subject, out, context),
      };
    },
  };
}
