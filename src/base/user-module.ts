import type { z } from "zod";
import { messageOf, UsageError } from "./errors.ts";
import { importInTurn } from "./import-in-turn.ts";
import { cachePath, displayPath } from "./paths.ts";
import { parseInput } from "./user-files.ts";

/** The default export of a TypeScript file that may lie anywhere, with no install beside it. */
export async function importUserModule<T>(file: string, schema: z.ZodType<T>): Promise<T> {
  const { createJiti } = await import("jiti");
  const jiti = createJiti(import.meta.url, { fsCache: cachePath("jiti") });
  const module = await importInTurn(() => jiti.import<{ default?: unknown }>(file)).catch((error) => {
    throw new UsageError(`Cannot load ${displayPath(file)}: ${messageOf(error)}`, { cause: error });
  });
  return parseInput(schema, module.default, `The default export of ${displayPath(file)}`);
}
